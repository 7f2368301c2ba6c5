#include "report/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace myriad {

std::string escaped(std::string_view text) {
  std::string markup;
  for (const char letter : text) {
    switch (letter) {
      case '&': markup += "&amp;"; break;
      case '<': markup += "&lt;"; break;
      case '>': markup += "&gt;"; break;
      case '"': markup += "&quot;"; break;
      case '\'': markup += "&#39;"; break;
      default: markup += letter;
    }
  }
  return markup;
}

std::string base64(std::span<const std::uint8_t> bytes) {
  constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  for (std::size_t first = 0; first < bytes.size(); first += 3) {
    const std::size_t count = std::min<std::size_t>(3, bytes.size() - first);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < count; ++i) bits |= bytes[first + i] << (16 - 8 * i);
    for (std::size_t i = 0; i < 4; ++i) text += i <= count ? digits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

std::string compact(double number, int digits) {
  if (number == 0) return "0";
  if (!std::isnormal(number)) return fmt::format("{}", number);
  // Rounding comes first, so that 999,999 is "1M".
  const double last_place = std::pow(10, std::floor(std::log10(std::abs(number))) + 1 - digits);
  const double rounded = std::round(number / last_place) * last_place;
  const int thousands = static_cast<int>(std::floor(std::log10(std::abs(rounded)) / 3 + 1e-14));
  constexpr std::string_view prefixes = "kMGT";
  if (thousands < 1 || thousands > 4) return fmt::format("{:.12g}", rounded);
  return fmt::format("{:.12g}{}", rounded / std::pow(1000, thousands), prefixes[thousands - 1]);
}

std::string percent(double share) { return share > 0 && share < 0.01 ? "<1%" : fmt::format("{:.0f}%", 100 * share); }

std::string clock_time(double seconds) {
  const auto whole = static_cast<int>(std::round(std::fmin(std::fmax(seconds, 0), 1e9)));
  if (whole < 3600) return fmt::format("{}:{:02}", whole / 60, whole % 60);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

}  // namespace myriad
