#pragma once
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "myriad/occupancy_grid.hpp"
#include "report/point.hpp"

namespace myriad::test {

inline int count(std::string_view text, std::string_view part) {
  int found = 0;
  for (auto at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

/// The steps of the last SVG path whose attributes hold `pen`.
inline std::string path_steps(const std::string& markup, std::string_view pen) {
  const std::size_t first = markup.rfind("<path d=\"", markup.rfind(pen)) + 9;
  return markup.substr(first, markup.find('"', first) - first);
}

inline std::vector<Point> corners(const std::string& steps) {
  std::vector<Point> points;
  std::istringstream text(steps);
  for (char command = 0; text >> command;) {
    if (Point point; text >> point.x && command != 'h' && text >> point.y) points.push_back(point);
  }
  return points;
}

/// A walled room of 10 x 5 m at the origin of a map of 0.05 m cells, which is otherwise unknown.
inline OccupancyGrid room(int width = 200, int height = 100, Pose2 map_from_grid = {}) {
  OccupancyGrid map{width, height, 0.05, map_from_grid, std::vector(std::size_t{1} * width * height, Cell::unknown)};
  for (int j = 0; j < 100; ++j) {
    for (int i = 0; i < 200; ++i) map.cells[j * width + i] = i % 199 == 0 || j % 99 == 0 ? Cell::occupied : Cell::free;
  }
  return map;
}

}  // namespace myriad::test
