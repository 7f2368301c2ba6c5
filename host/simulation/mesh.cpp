#include "simulation/mesh.hpp"

#include <Eigen/Geometry>
#include <algorithm>

namespace myriad {
namespace {

double light_on(const Eigen::Vector3d& normal) {
  // The floor and the walls throw light back, so it wraps round a limb and nothing is black.
  const auto from = [&](const Eigen::Vector3d& lamp) { return std::max(0.0, normal.dot(lamp) + 0.35); };
  return 0.52 + 0.30 * from(lamp_directions[0]) + 0.17 * from(lamp_directions[1]);
}

}  // namespace

void Mesh::add_sheet(const std::vector<Vertex>& grid, int columns, const std::function<Paint(int, int)>& paint) {
  const int rows = grid.size() / columns;
  const auto at = [&](int row, int column) -> const Eigen::Vector3d& {
    return grid[std::clamp(row, 0, rows - 1) * columns + std::clamp(column, 0, columns - 1)].position;
  };
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Eigen::Vector3d right = at(row, column + 1) - at(row, column - 1);
      const Eigen::Vector3d up = at(row + 1, column) - at(row - 1, column);
      const int index = vertices.size();
      vertices.emplace_back(grid[row * columns + column]).light = light_on(right.cross(up).normalized());
      if (row == 0 || column == 0) continue;
      const Paint colour = paint(row - 1, column - 1);
      faces.push_back({{index, index - 1, index - columns - 1}, colour});
      faces.push_back({{index, index - columns - 1, index - columns}, colour});
    }
  }
  sheet_ends.push_back(vertices.size());
}

}  // namespace myriad
