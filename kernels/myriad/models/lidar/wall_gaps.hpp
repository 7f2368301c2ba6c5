#pragma once
#include "myriad/table.hpp"

namespace myriad {

/// How far each cell's centre is from the nearest wall's. A ray may advance by that much at once.
struct WallGaps {
  static constexpr float per_cell = 4;  ///< The table's units in a cell. It holds 0 in a wall.

  LookupTable table;
  float cells_per_metre;
  Vec2<float> origin;  ///< Where the grid's corner lies in the table, in cells.

  /// Of a point in the grid's frame, in metres.
  template <class Real>
  MYRIAD_FN Real at(Vec2<Real> point) const {
    const Vec2<Real> cell{origin.x + cells_per_metre * point.x, origin.y + cells_per_metre * point.y};
    return table.at(cell) * (1 / (per_cell * cells_per_metre));
  }

  /// The distance from a point along a unit vector to the first wall, or `reach` if there is none nearer.
  MYRIAD_FN float range(Vec2<float> from, Vec2<float> along, float reach) const {
    const float cell = 1 / cells_per_metre;
    for (float range = 0; range < reach;) {
      const float gap = at(Vec2<float>{from.x + range * along.x, from.y + range * along.y});
      if (gap == 0) return range;
      range += max(gap - cell, cell / 2);
    }
    return reach;
  }
};

}  // namespace myriad
