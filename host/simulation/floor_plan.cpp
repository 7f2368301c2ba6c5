#include "simulation/floor_plan.hpp"

#include <algorithm>
#include <cmath>

namespace myriad {

double Shape::distance_to(double x, double y) const {
  const double dx = std::max({left + rounding - x, x - right + rounding, 0.0});
  const double dy = std::max({bottom + rounding - y, y - top + rounding, 0.0});
  return std::sqrt(dx * dx + dy * dy) - rounding;
}

FloorPlan::FloorPlan(const Shape& extent) {
  grid_.resolution = 0.05;
  grid_.map_from_grid = {extent.left, extent.bottom, 0};
  grid_.width = static_cast<int>(std::round((extent.right - extent.left) / grid_.resolution));
  grid_.height = static_cast<int>(std::round((extent.top - extent.bottom) / grid_.resolution));
  grid_.cells.assign(static_cast<std::size_t>(grid_.width) * grid_.height, Cell::unknown);
}

void FloorPlan::paint(const Shape& shape, Cell cell) {
  const Pose2& origin = grid_.map_from_grid;
  const double size = grid_.resolution;
  // The outermost cells stay solid, so that every free cell has eight neighbours.
  const auto index = [&](double metres, int cells) {
    return std::clamp(static_cast<int>(metres / size), 1, cells - 2);
  };
  for (int j = index(shape.bottom - origin.y, grid_.height); j <= index(shape.top - origin.y, grid_.height); ++j)
    for (int i = index(shape.left - origin.x, grid_.width); i <= index(shape.right - origin.x, grid_.width); ++i)
      if (shape.distance_to(origin.x + (i + 0.5) * size, origin.y + (j + 0.5) * size) <= 0)
        grid_.cells[j * grid_.width + i] = cell;
}

OccupancyGrid FloorPlan::mapped() const {
  OccupancyGrid map = grid_;
  for (int j = 0; j < map.height; ++j)
    for (int i = 0; i < map.width; ++i) {
      if (grid_.at(i, j) != Cell::free) continue;
      for (const int row : {j - 1, j, j + 1})
        for (const int column : {i - 1, i, i + 1})
          if (grid_.at(column, row) != Cell::free) map.cells[row * map.width + column] = Cell::occupied;
    }
  return map;
}

}  // namespace myriad
