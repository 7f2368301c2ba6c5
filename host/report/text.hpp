#pragma once
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace myriad {

/// Text that HTML and SVG show as it is, between tags or in an attribute.
std::string escaped(std::string_view text);

std::string base64(std::span<const std::uint8_t> bytes);

/// A number to a few significant digits: "0.25", "950", "1.5k", "16.8M".
std::string compact(double number, int digits = 3);

/// A share in whole percent: "37%", "<1%".
std::string percent(double share);

/// A duration as a clock shows it: "0:07", "44:51", "1:02:03".
std::string clock_time(double seconds);

}  // namespace myriad
