#include "simulation/building.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "simulation/tour.hpp"

namespace myriad {
namespace {

cv::Mat mask_of(const OccupancyGrid& grid, Cell cell) {
  cv::Mat_<std::uint8_t> mask(grid.height, grid.width);
  std::transform(grid.cells.begin(), grid.cells.end(), mask[0], [&](Cell other) { return other == cell; });
  return mask;
}

class BuildingTest : public testing::TestWithParam<int> {
 protected:
  const Building building = generate_building(GetParam());
  const cv::Mat floor = mask_of(building.grid, Cell::free);
};

TEST_P(BuildingTest, TheFloorIsOnePieceWithNoGapToTheUnknown) {
  cv::Mat labels, grown;
  EXPECT_EQ(cv::connectedComponents(floor, labels, 4), 2);  // With the background.
  cv::dilate(floor, grown, {});
  EXPECT_EQ(cv::countNonZero(grown & mask_of(building.grid, Cell::unknown)), 0);
  EXPECT_NEAR(cv::countNonZero(floor) * 0.05 * 0.05, 750, 100);
}

TEST_P(BuildingTest, TheTourIsASmoothLoopAtAWalkingPaceClearOfWalls) {
  const OccupancyGrid& grid = building.grid;
  cv::Mat_<float> clearance;
  cv::distanceTransform(floor, clearance, cv::DIST_L2, cv::DIST_MASK_PRECISE);
  Pose2 last = building.tour.back();
  for (const Pose2& pose : building.tour) {
    const Pose2 in_grid = inverse(grid.map_from_grid) * pose, step = inverse(last) * pose;
    ASSERT_GT(clearance(in_grid.y / grid.resolution, in_grid.x / grid.resolution) * grid.resolution, 0.4);
    ASSERT_NEAR(step.x / scan_period, 0.85, 0.25);
    ASSERT_LT(std::abs(step.y) / scan_period, 0.1);
    ASSERT_LT(std::abs(step.yaw) / scan_period, 1.6);
    last = pose;
  }
}

TEST_P(BuildingTest, TheSeedAloneChoosesIt) {
  EXPECT_TRUE(generate_building(GetParam()).grid.cells == building.grid.cells);
  EXPECT_FALSE(generate_building(GetParam() + 1).grid.cells == building.grid.cells);
}

INSTANTIATE_TEST_SUITE_P(Seeds, BuildingTest, testing::Range(1, 5));

}  // namespace
}  // namespace myriad
