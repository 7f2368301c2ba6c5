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

/// The range from the centre of each cell at each of some headings, in a byte. Points and lengths are in the cells of a
/// `WallGaps`, which may be finer than the table's own.
///
/// A patch of 4 x 4 cells is stored heading by heading. So one particle's rays are read in order, and its neighbours
/// read the same cache lines.
struct RangeTable {
  static constexpr float highest = UINT8_MAX;  ///< Stands for that far or farther.

  std::uint8_t* ranges = nullptr;
  std::uint32_t width = 0, height = 0;
  int heading_bits = 0;
  float spacing = 1;  ///< The width of a cell.
  float unit = 0;     ///< Of a range.

  MYRIAD_FN std::uint32_t headings() const { return 1U << heading_bits; }
  /// How far it sees from any point of a cell.
  MYRIAD_FN float horizon() const { return highest * unit - spacing; }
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
    return point.x >= 0.0F && point.x < spacing * width && point.y >= 0.0F && point.y < spacing * height;
  }

  /// From the centre of its cell to a point.
  template <class Real>
  MYRIAD_FN Vec2<Real> off_centre(Vec2<Real> point) const {
    const auto of = [&](Real x) { return x - spacing * (floor(x * (1 / spacing)) + 0.5F); };
    return {of(point.x), of(point.y)};
  }

  /// What a robot at a point sees: a function from a binary angle, counted from `yaw`, to the range.
  template <class Real>
  MYRIAD_FN auto view(Vec2<Real> point, Real yaw) const {
    using Index = IndexOf<Real>;
    const int shift = 32 - heading_bits;
    const float scale = 1 / spacing;
    const Index cell = offset(index_within(point.x * scale, width - 1), index_within(point.y * scale, height - 1));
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
    if (abs(along.y) > abs(along.x)) {
      fill<true>(gaps, heading, line, along);
    } else {
      fill<false>(gaps, heading, line, along);
    }
  }

 private:
  static constexpr int fraction_bits = 16;
  static constexpr std::int64_t one = 1 << fraction_bits;

  MYRIAD_FN static std::int64_t fixed(float x) { return static_cast<std::int64_t>(x * one); }

  /// The line takes whole steps on the axis that it is nearer to, and drifts across the other in fixed point. So each
  /// cell is on exactly one line.
  template <bool Steep>
  MYRIAD_FN void fill(const WallGaps& gaps, std::uint32_t heading, std::int64_t line, Vec2<float> along) const {
    const float forward = Steep ? along.y : along.x, sideways = Steep ? along.x : along.y,
                stride = spacing / abs(forward);
    const std::int64_t steps = Steep ? height : width, breadth = Steep ? width : height;
    const std::int64_t slope = max(fixed(abs(sideways / forward)), std::int64_t{1});
    const auto steps_to_drift = [&](std::int64_t cells) {
      return min(max(cells * one - one / 2 + slope - 1, std::int64_t{0}) / slope, steps);
    };
    const std::int64_t begin = steps_to_drift(line + 1 - breadth), end = steps_to_drift(line + 1);
    const std::int64_t drift = sideways > 0 ? slope : -slope, advance = forward > 0 ? 1 : -1;
    std::int64_t on = forward > 0 ? begin : steps - 1 - begin;
    std::int64_t across = (sideways > 0 ? (breadth - line) * one - one / 2 : line * one + one / 2 - 1) + begin * drift;

    for (std::int64_t left = end - begin; left > 0;) {
      const float a = spacing * (on + 0.5F), b = spacing / one * across;
      const float wall =
          gaps.cells_to_wall(Steep ? Vec2<float>{b, a} : Vec2<float>{a, b}, along, stride * left + highest * unit);
      const std::int64_t run = min(1 + static_cast<std::int64_t>(wall / stride), left);
      const std::int64_t fall = fixed(stride / unit), last = on + run * advance;
      std::uint8_t* const at_heading = ranges + std::size_t{16} * heading;
      for (std::int64_t range = fixed(wall / unit + 0.5F); on != last; on += advance, across += drift, range -= fall) {
        const std::uint32_t side = across >> fraction_bits;
        const std::uint32_t cell = Steep ? offset<std::uint32_t>(side, on) : offset<std::uint32_t>(on, side);
        at_heading[cell] = min(range >> fraction_bits, std::int64_t{UINT8_MAX});
      }
      left -= run;
    }
  }
};

}  // namespace myriad
