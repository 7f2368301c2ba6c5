#include "simulation/ray_cast.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

namespace myriad {
namespace {

/// A square of 100 cells of 0.1 m, walled to a thickness in cells.
OccupancyGrid square_room(int thickness, const Pose2& map_from_grid = {}) {
  OccupancyGrid grid = {100, 100, 0.1, map_from_grid, {}};
  for (int j = 0; j < 100; ++j)
    for (int i = 0; i < 100; ++i)
      grid.cells.push_back(std::min({i, j, 99 - i, 99 - j}) < thickness ? Cell::occupied : Cell::free);
  return grid;
}

TEST(RayCast, BeamsEndOnTheCentreLineOfAWallAtAnySlantAndThickness) {
  const Pose2 map_from_grid = {-30, 12, 0.7}, base = {1.234, 7.77, 0.3};
  const Lidar lidar = {.beams = 1000, .range_max = 20, .base_from_laser = {0.2, -0.1, 1}};
  for (const int thickness : {1, 3}) {
    const Scan scan = cast_scan(square_room(thickness, map_from_grid), map_from_grid * base, lidar);
    ASSERT_EQ(scan.ranges.size(), 1000);
    const double half_side = 5 - 0.1 * (thickness - 0.5);
    for (std::size_t beam = 0; beam < scan.ranges.size(); ++beam) {
      const Pose2 end = base * scan.base_from_laser * Pose2{0, 0, scan.bearing(beam)} * Pose2{scan.ranges[beam]};
      const double x = std::abs(end.x - 5), y = std::abs(end.y - 5);
      const bool is_in_a_corner = std::min(x, y) > half_side - 0.2;
      EXPECT_NEAR(std::max(x, y), half_side, is_in_a_corner ? 0.05 : 1e-5) << beam;
    }
  }
}

TEST(RayCast, RaysAlongGridLinesAndFromOutsideHitToo) {
  const OccupancyGrid room = square_room(1);
  for (int quarter = 0; quarter < 4; ++quarter)
    EXPECT_NEAR(cast_ray(room, {5, 5, quarter * std::numbers::pi / 2}, 20), 4.95, 1e-9);
  EXPECT_NEAR(cast_ray(room, {-2, 5, 0}, 20), 2.05, 1e-9);
}

TEST(RayCast, NothingInReachIsNoReturn) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  OccupancyGrid room = square_room(1);
  EXPECT_EQ(cast_ray(room, {5, 5, 0}, 4.94), infinity);
  EXPECT_EQ(cast_ray(room, {5, 12, 0}, infinity), infinity);
  std::ranges::replace(room.cells, Cell::occupied, Cell::unknown);
  EXPECT_EQ(cast_ray(room, {5, 5, 1}, infinity), infinity);
}

}  // namespace
}  // namespace myriad
