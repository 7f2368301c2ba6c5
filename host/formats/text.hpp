#pragma once
#include <optional>
#include <string>
#include <string_view>

namespace myriad {

/// The number that the whole of `field` spells, NaN and infinity included.
std::optional<double> to_number(std::string_view field);

std::string lower_case(std::string_view text);

/// With `?` for each byte that is not printable ASCII.
std::string printable(std::string_view text);

/// A piece of a file, quoted, shortened and made safe to show in a message.
std::string excerpt(std::string_view text);

/// Seconds with six decimals, or up to nine where the time has them.
std::string stamp_text(double time);

}  // namespace myriad
