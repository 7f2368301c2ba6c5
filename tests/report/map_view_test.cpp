#include "report/map_view.hpp"

#include <numbers>

#include "report/ellipse.hpp"
#include "report/fixtures.hpp"

namespace myriad {
namespace {

/// 0 for unknown, 100 for free and 255 for occupied.
int shade_at(const OccupancyGrid& map, const MapView& view, Point point) {
  const Point pixel = view.pixel(point);
  return view.draw(map, {0, 100, 255}).at<cv::Vec3b>(static_cast<int>(pixel.y), static_cast<int>(pixel.x))[0];
}

TEST(MapView, PutsAPoseOnItsCellWhateverTheOrigin) {
  OccupancyGrid map = test::room(200, 100, {500'000, 4'000'000, std::numbers::pi / 2});
  map.cells[80 * 200 + 20] = Cell::occupied;
  const MapView view(known_region(map), {900, 500});
  EXPECT_EQ(shade_at(map, view, on_grid(map, {500'000 - 4.025, 4'000'000 + 1.025})), 255);
  EXPECT_EQ(shade_at(map, view, on_grid(map, {500'000 - 4.075, 4'000'000 + 1.025})), 100);
  EXPECT_EQ(shade_at(map, view, {-0.2, 1}), 0);
  EXPECT_LT(view.pixel({0, 4}).y, view.pixel({0, 1}).y);
}

TEST(MapView, KeepsThinWallsVisibleFromAfar) {
  const OccupancyGrid map = test::room();
  const MapView view(known_region(map), {25, 15});  // Nine cells to a pixel.
  EXPECT_GT(shade_at(map, view, {5, 0.2}), 150);
  EXPECT_EQ(shade_at(map, view, {5, 2.5}), 100);
}

TEST(MapView, ShowsUnknownGroundFarOffTheMap) {
  EXPECT_EQ(shade_at(test::room(), MapView({{1e12, 0}, {1e12 + 10, 10}}, {50, 50}), {1e12 + 5, 5}), 0);
}

TEST(KnownRegion, LeavesOutUnknownPaddingAndStrayCells) {
  OccupancyGrid map = test::room(3000, 1000);
  map.cells.back() = Cell::free;
  const Region known = known_region(map);
  EXPECT_NEAR(known.centre().x, 5, 0.1);
  EXPECT_NEAR(known.width(), 11, 0.2);
  EXPECT_NEAR(known.height(), 6, 0.2);
}

TEST(KnownRegion, IsTheWholeOfAMapWithNothingKnown) {
  EXPECT_NEAR(known_region({1, 1, 2.0, {}, {Cell::unknown}}).width(), 2.2, 1e-9);
}

TEST(Surroundings, AreAFractionOfALargeSiteAndStopAtItsEdge) {
  const Region site{{0, 0}, {600, 200}}, around = surroundings({{5, 50}, {30, 60}}, 10, site);
  EXPECT_EQ(around.width(), 40);
  EXPECT_EQ(around.height(), 30);
}

TEST(Ellipse, HasTheCovariancesEigenvectorsAsAxes) {
  const Ellipse ellipse = position_ellipse(Eigen::Matrix3d{{5, -4, 0}, {-4, 5, 0}, {0, 0, 1}});
  EXPECT_DOUBLE_EQ(ellipse.major, 3);
  EXPECT_DOUBLE_EQ(ellipse.minor, 1);
  EXPECT_DOUBLE_EQ(ellipse.yaw, -std::numbers::pi / 4);
}

}  // namespace
}  // namespace myriad
