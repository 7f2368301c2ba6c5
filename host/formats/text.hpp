#pragma once
#include <charconv>
#include <optional>
#include <string>
#include <string_view>

namespace myriad {

/// The number that the whole of `field` spells, NaN and infinity included.
template <class Number = double>
std::optional<Number> to_number(std::string_view field) {
  if (field.starts_with('+')) field.remove_prefix(1);
  Number number{};
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), number);
  return error == std::errc{} && end == field.data() + field.size() ? std::optional(number) : std::nullopt;
}

/// As printf's %f or %g would, but faster than fmt does, for files of millions of numbers.
void append_number(std::string& text, double number, std::chars_format format, int precision);

/// Without those of the characters `front` at its start, and those of `back` at its end.
std::string_view trimmed(std::string_view text, std::string_view front = " \t", std::string_view back = " \t");

std::string lower_case(std::string_view text);

/// With `?` for each byte that is not printable ASCII.
std::string printable(std::string_view text);

/// A piece of a file, quoted, shortened and made safe to show in a message.
std::string excerpt(std::string_view text);

/// Seconds with six decimals, or up to nine where the time has them.
std::string stamp_text(double time);

}  // namespace myriad
