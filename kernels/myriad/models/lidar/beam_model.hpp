// The beam model (Thrun, Burgard and Fox 2005, section 6.3): each reading is compared with the range that the map gives
// along its ray. Lengths are in the cells of the `WallGaps`.
#pragma once
#include <cstdint>
#include <numbers>

#include "myriad/models/lidar/range_table.hpp"
#include "myriad/models/lidar/wall_gaps.hpp"

namespace myriad {

/// For x from -125 to 127. A CPU's lanes are good to one part in 10^5, in half the time that the exact power takes.
MYRIAD_FN float quick_exp2(float x) { return exp2(x); }
#ifndef __CUDACC__
inline Lanes quick_exp2(Lanes x) {
  using Bits = IndexOf<Lanes>;
  const Lanes whole = nearbyint(x), rest = x - whole;
  const Lanes power = 1.0F + rest * (0.693121F + rest * (0.240223F + rest * (0.055922F + rest * 0.009666F)));
  return bytes_as<Lanes>(bytes_as<Bits>(power) + (bytes_as<Bits>(xsimd::to_int(whole)) << 23));
}
#endif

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
    return weight * total.value();
  }

 private:
  /// Takes one logarithm in all. After every four factors, whose product a float still holds, its exponent is put
  /// aside.
  template <class Real>
  struct LogOfProduct {
    using Bits = IndexOf<Real>;

    Real product = Real(1), exponent = Real(0);

    MYRIAD_FN void times(std::uint32_t index, Real factor) {
      product *= factor;
      if (index % 4 != 3) return;
      const Bits bits = bytes_as<Bits>(product);
      exponent += bytes_as<Real>(bits >> 23 | bytes_as<Bits>(Real(0x1p23F))) - (0x1p23F + 127);
      product = bytes_as<Real>((bits & Bits(0x7FFFFF)) | bytes_as<Bits>(Real(1)));
    }

    MYRIAD_FN Real value() const { return std::numbers::ln2_v<float> * exponent + log(product); }
  };

  template <class Real>
  MYRIAD_FN Real likelihood(const Ray& ray, Real wall) const {
    constexpr float negligible = -60;  // Lower powers would be denormal, which a CPU is slow at.
    const Real miss = ray.range - min(wall, ray.reach);
    return ray.hit * quick_exp2(max(-sharpness * miss * miss, negligible)) +
           select(miss < 0.0F, ray.if_short, ray.if_long);
  }
};

}  // namespace myriad
