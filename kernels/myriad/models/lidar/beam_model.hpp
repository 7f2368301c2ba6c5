// The beam model (Thrun, Burgard and Fox 2005, section 6.3): each reading is compared with the range that the map gives
// along its ray. Lengths are in the cells of the `WallGaps`.
#pragma once
#include <cstdint>

#include "myriad/models/lidar/range_table.hpp"
#include "myriad/models/lidar/wall_gaps.hpp"

namespace myriad {

/// One reading, with all of its likelihood that does not depend on the pose. A GPU loads it in two instructions.
struct alignas(16) Ray {
  Vec2<float> along;      ///< A unit vector in the robot's frame.
  std::uint32_t bearing;  ///< The same as a binary angle.
  float range;
  float reach;              ///< All walls beyond it explain the reading equally well.
  float hit;                ///< What a wall at just that range adds to the likelihood.
  float if_short, if_long;  ///< The rest of it, if the reading ends before the wall, or behind it.
};

/// A scan, as `BeamSensor` prepares it.
struct Rays {
  Span<Ray> rays{};
  std::uint32_t tabled = 0;  ///< So many of the first lie within the table's horizon.
  Vec2<float> start{};       ///< Of them all, in the robot's frame.
  WallGaps gaps{};
  RangeTable table{};
  float sharpness = 0;  ///< A hit's likelihood falls as 2^-(sharpness miss^2).
  float weight = 0;     ///< Of one ray.

  MYRIAD_FN bool empty() const { return rays.size == 0; }

  /// Of the base's pose in the grid's frame, in metres and radians.
  template <class Real>
  MYRIAD_FN Real log_likelihood(Vec2<Real> place, Real yaw) const {
    const Vec2<Real> facing = direction(yaw), base = gaps.in_cells(place), lever = turned(start, facing);
    const Vec2<Real> from{base.x + lever.x, base.y + lever.y};
    const std::uint32_t looked_up = in_any_lane(!table.covers(from)) ? 0 : tabled;
    LogOfProduct<Real> total;
    if (looked_up > 0) {
      // The table's ranges are from the cell's centre. To be ahead of that along a ray is to be so much nearer.
      const Vec2<Real> off_centre = turned(table.off_centre(from), Vec2<Real>{facing.x, -facing.y});
      const auto range_at = table.view(from, yaw);
#ifdef __CUDA_ARCH__
#pragma unroll 4
#endif
      for (std::uint32_t i = 0; i < looked_up; ++i) {
        const Ray ray = rays[i];
        total.times(i,
                    likelihood(ray, range_at(ray.bearing) - off_centre.x * ray.along.x - off_centre.y * ray.along.y));
      }
    }
    for (std::uint32_t i = looked_up; i < rays.size; ++i) {
      const Ray ray = rays[i];
      total.times(i, likelihood(ray, gaps.cells_to_wall(from, turned(ray.along, facing), ray.reach)));
    }
    return weight * (total.sum + log(total.product));
  }

 private:
  /// Takes one logarithm for four factors, whose product a float still holds.
  template <class Real>
  struct LogOfProduct {
    Real sum = Real(0), product = Real(1);

    MYRIAD_FN void times(std::uint32_t index, Real factor) {
      product *= factor;
      if (index % 4 != 3) return;
      sum += log(product);
      product = Real(1);
    }
  };

  template <class Real>
  MYRIAD_FN Real likelihood(const Ray& ray, Real wall) const {
    constexpr float negligible = -60;  // Lower powers would be denormal, which a CPU is slow at.
    const Real miss = ray.range - min(wall, ray.reach);
    return ray.hit * exp2(max(-sharpness * miss * miss, negligible)) + select(miss < 0.0F, ray.if_short, ray.if_long);
  }
};

}  // namespace myriad
