#pragma once
#include <algorithm>
#include <cmath>
#include <cstdint>

#include "myriad/status.hpp"

namespace myriad {

/// As on the web: 0xRRGGBB.
using Colour = std::uint32_t;

namespace palette {
inline constexpr Colour blue = 0x2563eb, orange = 0xea580c, green = 0x059669, purple = 0x9333ea, pink = 0xdb2777,
                        teal = 0x0891b2, mint = 0x34d399, amber = 0xf59e0b, red = 0xef4444, ink = 0x1e293b,
                        grey = 0x64748b, mist = 0xe2e8f0, white = 0xffffff, night = 0x0f172a;
}  // namespace palette

inline Colour colour_of(Status status) {
  if (status == Status::lost) return palette::red;
  return status == Status::tracking ? palette::mint : palette::amber;
}

/// The colour that lies a share of the way from one to another.
inline Colour mix(Colour from, Colour to, double share) {
  Colour mixed = 0;
  for (const int shift : {0, 8, 16}) {
    mixed |= std::lround(std::lerp(from >> shift & 255, to >> shift & 255, std::clamp(share, 0.0, 1.0))) << shift;
  }
  return mixed;
}

}  // namespace myriad
