#include "formats/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace myriad {

void append_number(std::string& text, double number, std::chars_format format, int precision) {
  std::array<char, 400> digits;  // The greatest double has 309.
  text.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number, format, precision).ptr);
}

std::string_view trimmed(std::string_view text, std::string_view front, std::string_view back) {
  while (!text.empty() && std::ranges::count(front, text.front()) > 0) text.remove_prefix(1);
  while (!text.empty() && std::ranges::count(back, text.back()) > 0) text.remove_suffix(1);
  return text;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
  return lower;
}

std::string printable(std::string_view text) {
  std::string shown(text);
  for (char& c : shown) c = c >= ' ' && c <= '~' ? c : '?';
  return shown;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  return fmt::format("'{}{}'", printable(text.substr(0, longest)), text.size() > longest ? "..." : "");
}

std::string stamp_text(double time) {
  for (int decimals = 6;; ++decimals) {
    std::string text = fmt::format("{:.{}f}", time, decimals);
    if (decimals == 9 || std::abs(to_number(text).value_or(time) - time) < 0.5e-9) return text;
  }
}

}  // namespace myriad
