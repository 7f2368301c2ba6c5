#include "formats/text.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace myriad {

std::optional<double> to_number(std::string_view field) {
  if (field.starts_with('+')) field.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number);
  if (error != std::errc{} || end != field.data() + field.size()) return std::nullopt;
  return number;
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
