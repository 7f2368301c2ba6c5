#pragma once
#include <cstdint>

#include "myriad/models/lidar/wall_gaps.hpp"

namespace myriad {

/// A stretch from the lidar that a beam has shown to be clear, in the robot's frame and in metres.
struct SightLine {
  Vec2<float> along;
  float length;

  MYRIAD_FN static SightLine between(Vec2<float> lidar, Vec2<float> end) {
    const float x = end.x - lidar.x, y = end.y - lidar.y, length = max(sqrt(x * x + y * y), 1e-6F);
    return {{x / length, y / length}, length};
  }
};

/// A likelihood field looks only at where beams end, so a crowd can pass for the walls of some small room. The beams
/// that got past the crowd would have to cross those walls.
struct SightLines {
  Span<SightLine> lines{};
  Vec2<float> lidar{};
  WallGaps gaps{};
  float nats = 0;  ///< For each line that meets a wall.

  template <class Real>
  MYRIAD_FN Real log_likelihood(Vec2<Real> place, Vec2<Real> facing) const {
    const Vec2<Real> lever = turned(lidar, facing), from{place.x + lever.x, place.y + lever.y};
    Real sum(0);
    for (std::uint32_t i = 0; i < lines.size; ++i) {
      const SightLine line = lines[i];
      sum -= select(gaps.is_blocked(from, turned(line.along, facing), line.length), Real(nats), Real(0));
    }
    return sum;
  }
};

}  // namespace myriad
