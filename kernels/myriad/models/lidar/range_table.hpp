#pragma once
#include <cstddef>
#include <cstdint>

#include "myriad/models/lidar/wall_gaps.hpp"

namespace myriad {

/// An angle as a share of 2^32, so that sums wrap by themselves.
template <class Real>
MYRIAD_FN IndexOf<Real> binary_angle(Real radians) {
  const Real turns = radians * (0.5F / pi);
  return index_within((turns - floor(turns)) * 0x1p24F, 1U << 24) << 8;
}

/// The range from the centre of each cell of a `WallGaps` at each of some headings, in a byte. Lengths are in cells.
///
/// A patch of 4 x 4 cells is stored heading by heading. So one particle's rays are read in order, and its neighbours
/// read the same cache lines.
struct RangeTable {
  static constexpr float highest = UINT8_MAX;  ///< Stands for that far or farther.

  std::uint8_t* ranges = nullptr;
  std::uint32_t width = 0, height = 0;
  int heading_bits = 0;
  float unit = 0;

  MYRIAD_FN std::uint32_t headings() const { return 1U << heading_bits; }
  MYRIAD_FN float horizon() const { return highest * unit; }
  /// With a spare cache line, or all patches would compete for the same few places in a cache.
  MYRIAD_FN std::uint32_t patch_bytes() const { return 16 * headings() + 128; }
  /// Offsets have 32 bits, so this must fit in them.
  MYRIAD_FN std::size_t bytes() const { return std::size_t{patch_bytes()} * ((width + 3) / 4) * ((height + 3) / 4); }

  /// Of a cell's first heading.
  template <class Index>
  MYRIAD_FN Index offset(Index column, Index row) const {
    const Index patch = (column >> 2) + (row >> 2) * Index((width + 3) / 4);
    return patch * Index(patch_bytes()) + (column & Index(3)) + ((row & Index(3)) << 2);
  }

  template <class Real>
  MYRIAD_FN auto covers(Vec2<Real> point) const {
    return point.x >= 0.0F && point.x < static_cast<float>(width) && point.y >= 0.0F &&
           point.y < static_cast<float>(height);
  }

  /// What a robot at a point sees: a function from a binary angle, counted from `yaw`, to the range.
  template <class Real>
  MYRIAD_FN auto view(Vec2<Real> point, Real yaw) const {
    using Index = IndexOf<Real>;
    const int shift = 32 - heading_bits;
    const Index cell = offset(index_within(point.x, width - 1), index_within(point.y, height - 1));
    const Index ahead = binary_angle(yaw) + Index(1U << (shift - 1));  // Half a heading more rounds to the nearest.
    return [*this, shift, cell, ahead](std::uint32_t bearing) {
      return unit * byte_at<Real>(ranges, cell + (((ahead + Index(bearing)) >> shift) << 4));
    };
  }

  /// At any heading, so many parallel lines, a cell apart, pass through every cell.
  MYRIAD_FN std::uint32_t lines() const { return width + height; }

  /// Fills the cells along one line. One cast serves all of them up to the wall that it meets.
  MYRIAD_FN void fill(const WallGaps& gaps, std::uint32_t heading, std::uint32_t line) const {
    const Vec2<float> along = direction(2 * pi * static_cast<float>(heading) / static_cast<float>(headings()));
    // The line takes whole steps along the axis that it is nearer to, and drifts across the other.
    const bool is_steep = abs(along.y) > abs(along.x);
    const float forward = is_steep ? along.y : along.x, sideways = is_steep ? along.x : along.y;
    const int steps = is_steep ? height : width, breadth = is_steep ? width : height;
    const float stride = 1 / abs(forward), slope = sideways * stride;
    const int first = sideways > 0 ? breadth - 1 - static_cast<int>(line) : static_cast<int>(line);
    const int outside = static_cast<int>(line) - breadth;  // It drifts farther than this before it enters.
    float wall = 0;
    for (int step = min(max(outside, 0) / max(abs(slope), 1e-6F), static_cast<float>(steps)); step < steps; ++step) {
      const float travelled = stride * step, drift = nearbyint(slope * step), off_centre = slope * step - drift;
      const int on = forward > 0 ? step : steps - 1 - step, across = first + static_cast<int>(drift);
      if (sideways > 0 ? across >= breadth : across < 0) return;
      if (across < 0 || across >= breadth) continue;
      if (travelled >= wall) {
        const float a = on + 0.5F, b = across + 0.5F + off_centre;
        const Vec2<float> from = is_steep ? Vec2<float>{b, a} : Vec2<float>{a, b};
        wall = travelled + gaps.cells_to_wall(from, along, stride * (steps - step) + horizon());
      }
      const float range = wall - travelled + off_centre * sideways;
      const std::uint32_t cell = offset<std::uint32_t>(is_steep ? across : on, is_steep ? on : across);
      ranges[cell + 16 * heading] = index_within(range * (1 / unit) + 0.5F, UINT8_MAX);
    }
  }
};

}  // namespace myriad
