#pragma once
#include <cstddef>
#include <cstdint>
#include <vector>

#include "myriad/pose.hpp"

namespace myriad {

enum class Cell : std::uint8_t { free, occupied, unknown };

/// A map of square cells. Cell (i, j) covers [i, i + 1) x [j, j + 1) times `resolution` in the grid's frame.
struct OccupancyGrid {
  static constexpr int max_side = 1 << 16;
  static constexpr std::size_t max_cells = std::size_t{1} << 28;

  int width = 0, height = 0;
  double resolution = 0;    ///< The width of a cell, in metres.
  Pose2 map_from_grid;      ///< The lower-left corner of cell (0, 0): ROS's `origin`.
  std::vector<Cell> cells;  ///< Row by row, from the bottom.

  Cell at(int i, int j) const { return cells[static_cast<std::size_t>(j) * width + i]; }
};

}  // namespace myriad
