#pragma once
#include <array>
#include <cstdint>

#include "myriad/table.hpp"

namespace myriad {

MYRIAD_FN bool in_any_lane(bool condition) { return condition; }
#ifndef __CUDACC__
inline bool in_any_lane(Lanes::batch_bool_type condition) { return xsimd::any(condition); }
#endif

/// One unsigned integer for each lane of a number.
template <class Real>
using IndexOf = decltype(index_within(Real(0), 0));

template <class Real>
MYRIAD_FN Real byte_at(const std::uint8_t* bytes, IndexOf<Real> offset) {
  const auto offsets = bytes_as<std::array<std::uint32_t, lane_count<Real>>>(offset);
  std::array<std::int32_t, lane_count<Real>> values;
  for (int lane = 0; lane < lane_count<Real>; ++lane) values[lane] = bytes[offsets[lane]];
  return from_lanes<Real>([&](int lane) { return static_cast<float>(values[lane]); });
}

/// A vector in the robot's frame, in that of the grid.
template <class Number, class Real>
MYRIAD_FN Vec2<Real> turned(Vec2<Number> point, Vec2<Real> facing) {
  return {facing.x * point.x - facing.y * point.y, facing.y * point.x + facing.x * point.y};
}

/// How far each cell's centre is from the nearest wall's. A ray may advance by nearly that much at once.
struct WallGaps {
  static constexpr float per_cell = 4;  ///< The table's units in a cell. It holds 0 in a wall.
  /// In cells. No ray goes farther, so that a float can always tell one step from the next.
  static constexpr float longest_ray = 1 << 16;

  LookupTable table;  ///< Its rim stands for all that lies outside, so it must not exceed the gap there.
  float cells_per_metre;
  Vec2<float> origin;  ///< Where the grid's corner lies in the table, in cells.

  /// A point in the grid's frame, in the table's cells.
  template <class Real>
  MYRIAD_FN Vec2<Real> in_cells(Vec2<Real> point) const {
    return {origin.x + cells_per_metre * point.x, origin.y + cells_per_metre * point.y};
  }

  /// Of a point in the grid's frame, in metres.
  template <class Real>
  MYRIAD_FN Real at(Vec2<Real> point) const {
    return table.at(in_cells(point)) * (1 / (per_cell * cells_per_metre));
  }

  /// The distance from a point along a unit vector to the first wall, or `reach` if there is none nearer.
  template <class Real>
  MYRIAD_FN Real range(Vec2<Real> from, Vec2<Real> along, float reach) const {
    return min(cells_to_wall(in_cells(from), along, reach * cells_per_metre) * (1 / cells_per_metre), reach);
  }

  template <class Real>
  MYRIAD_FN auto is_blocked(Vec2<Real> from, Vec2<Real> along, float reach) const {
    return cells_to_wall(in_cells(from), along, reach * cells_per_metre) < reach * cells_per_metre;
  }

  /// As `range`, in the table's cells, but a ray that meets no wall gives `reach` or more.
  ///
  /// A ray leaps across open space, and near a wall visits every cell on its way (Amanatides and Woo 1987), so it
  /// cannot slip between two that touch at a corner.
  template <class Real>
  MYRIAD_FN Real cells_to_wall(Vec2<Real> from, Vec2<Real> along, float reach) const {
    // Two cells' points are nearer than their centres by a diagonal at most, and the table is rounded.
    constexpr float slack = 1.42F + 0.5F / per_cell;
    const Axis<Real> x(from.x, along.x), y(from.y, along.y);
    const auto gap_at = [&](Real i, Real j) {
      return byte_at<Real>(table.cells, table.offset(x.index(i, table.width - 1), y.index(j, table.height - 1)));
    };
    const float limit = min(reach, +longest_ray);
    Real i(0), j(0), travelled(0), gap = gap_at(i, j);
    while (in_any_lane(gap > 0.0F && travelled < limit)) {
      const Real leap = gap * (1 / per_cell) - slack;
      const auto leaves_by_x = x.exit(i)<y.exit(j), is_open = gap> 0.0F;
      travelled = min(x.exit(i), y.exit(j)) + max(leap, 0.0F);
      i = select(leap > 0.0F, x.cell_at(travelled), select(is_open && leaves_by_x, i + x.step, i));
      j = select(leap > 0.0F, y.cell_at(travelled), select(is_open && !leaves_by_x, j + y.step, j));
      gap = gap_at(i, j);
    }

    // A surface runs through the centres of its cells. So a ray ends on the centre line of the row or column that it
    // has entered, or, if the wall does not go on that far, midway through the cell.
    const Real centre_line = select(x.entry(i) > y.entry(j), x.centre(i), y.centre(j));
    const Real midway = 0.5F * (max(x.entry(i), y.entry(j)) + min(x.exit(i), y.exit(j)));
    const Real end = select(gap_at(x.cell_at(centre_line), y.cell_at(centre_line)) > 0.0F, midway, centre_line);
    return select(gap > 0.0F, Real(reach), max(end, 0.0F));
  }

 private:
  /// A ray's progress along one axis. Cells count from its first, which keeps a large map's rounding out.
  template <class Real>
  struct Axis {
    /// Added to a whole number, it leaves that in the low bits. A GPU converts floats at an eighth of that speed.
    static constexpr float shifter = 0x1.8p23F;

    Real shifted_first, start, speed, step, pace, first_exit;

    MYRIAD_FN Axis(Real from, Real along)
        : shifted_first(floor(from) + shifter),
          start(from - floor(from) - 0.5F),
          speed(select(abs(along) > 1e-6F, along, Real(1e-6F))),
          step(select(speed > 0.0F, Real(1), Real(-1))),
          pace(1.0F / speed),
          first_exit((0.5F * step - start) * pace) {}

    MYRIAD_FN Real cell_at(Real travelled) const { return nearbyint(start + travelled * speed); }

    // How far the ray has gone at a cell's edges and middle.
    MYRIAD_FN Real exit(Real cell) const { return first_exit + cell * pace; }
    MYRIAD_FN Real centre(Real cell) const { return exit(cell) - 0.5F * abs(pace); }
    MYRIAD_FN Real entry(Real cell) const { return exit(cell) - abs(pace); }

    /// In the table. Whatever is out of range, NaN too, gives `last`.
    MYRIAD_FN IndexOf<Real> index(Real cell, std::uint32_t last) const {
      using Index = IndexOf<Real>;
      return min(bytes_as<Index>(shifted_first + cell) - bytes_as<Index>(Real(shifter)), Index(last));
    }
  };
};

}  // namespace myriad
