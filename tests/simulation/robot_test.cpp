#include "simulation/robot.hpp"

#include "formats/output_folder.hpp"
#include "myriad/formats/carmen.hpp"
#include "myriad/formats/ros_map.hpp"
#include "myriad/formats/tum.hpp"
#include "simulation/recording.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

RobotSettings flawless() {
  return {.range_sd = 0, .dropout = 0, .scale_error = 0, .yaw_drift = 0, .odometry_sd = 0, .people = 0};
}

TEST(SimulatedRobot, FlawlessOdometryFollowsTheTruthIntoASecondLap) {
  const Building building = generate_building(1);
  RobotSettings settings = flawless();
  settings.lidar.beams = 2;
  SimulatedRobot robot(building, 1, settings);
  for (std::size_t i = 0; i < building.tour.size() + 50; ++i) {
    const SimulatedStep step = robot.next();
    ASSERT_NEAR(step.entry.scan.time, 0.1 * i, 1e-9);
    ASSERT_LT(distance(building.tour[0] * step.entry.odom_from_base, step.map_from_base), 1e-9);
  }
}

TEST(SimulatedRobot, OdometryDriftsAsSet) {
  RobotSettings settings = flawless();
  settings.scale_error = 0.1;
  settings.yaw_drift = 0.01;
  SimulatedRobot robot(generate_building(1), 1, settings);
  const SimulatedStep first = robot.next(), second = robot.next();
  const Pose2 truth = inverse(first.map_from_base) * second.map_from_base, told = second.entry.odom_from_base;
  EXPECT_NEAR(distance({}, told) / distance({}, truth), 1.1, 1e-9);
  EXPECT_NEAR((told.yaw - truth.yaw) / distance({}, truth), 0.01, 1e-9);
}

TEST(SimulatedRobot, RangesHaveTheSetNoiseAndDropout) {
  const Building building = generate_building(2);
  const RobotSettings settings = {.lidar = {10'000, 6, 80, {0.2, 0, 1}}, .range_sd = 0.03, .dropout = 0.1, .people = 0};
  const SimulatedStep step = SimulatedRobot(building, 2, settings).next();
  const Scan exact = cast_scan(building.grid, step.map_from_base, settings.lidar), &scan = step.entry.scan;
  double returns = 0, squares = 0;
  for (std::size_t beam = 0; beam < scan.ranges.size(); ++beam) {
    if (!scan.is_return(scan.ranges[beam])) continue;
    returns += 1;
    squares += std::pow(scan.ranges[beam] - exact.ranges[beam], 2);
  }
  EXPECT_NEAR(returns, 9000, 5 * std::sqrt(10'000 * 0.1 * 0.9));
  EXPECT_NEAR(std::sqrt(squares / returns), 0.03, 5 * 0.03 / std::sqrt(2 * returns));
}

TEST(SimulatedRobot, RefusesSettingsOutOfRange) {
  EXPECT_THAT([] { SimulatedRobot(generate_building(1), 1, {.dropout = 2}); }, is_refused_with("robot.dropout is 2"));
}

TEST(People, ShortenOnlyTheBeamsThatMeetThem) {
  Scan scan;
  scan.angle_increment = std::numbers::pi / 2;
  scan.ranges = {9, 9, 9, 1};
  occlude(scan, {1, 1, 0}, {{{4, 1.12}, {4, 1.12}}, {{1, -4}, {1, -4}}});
  EXPECT_THAT(scan.ranges, testing::ElementsAre(testing::FloatEq(3 - 0.16), 9, 9, 1));  // 0.12^2 + 0.16^2 = 0.2^2
}

TEST(People, KeepOutOfTheRobotsWay) {
  const Building building = generate_building(3);
  Dice dice(3);
  const std::vector<Person> people = place_people(building, 30, dice);
  ASSERT_EQ(people.size(), 30);
  for (const Person& person : people)
    for (int second = 0; second < 16; ++second)
      for (const Pose2& pose : building.tour) ASSERT_GT(distance(pose, person.position(second)), 0.6);
}

TEST(Recording, ItsFilesAgreeWithEachOtherOverAboutAHundredMetres) {
  const Scratch scratch;
  OutputFolder folder(scratch.path());
  RobotSettings settings = flawless();
  settings.lidar.beams = 20;
  settings.lidar.base_from_laser.yaw = 0.1;  // Or beams would run exactly along the edges of cells.
  const Recording recording = record_simulation(folder, 4, default_tour_seconds, settings);
  folder.commit();
  EXPECT_NEAR(recording.metres, 100, 5);

  const OccupancyGrid grid = read_ros_map(scratch / "map.yaml").grid;
  const std::vector<StampedPose> truth = read_tum(scratch / "truth.tum");
  ASSERT_EQ(truth.size(), recording.scans);
  CarmenReader log(scratch / "log.clf");
  int wrong = 0;  // A pose rounded in its file can slip a beam past a corner.
  for (const StampedPose& row : truth) {
    const Scan scan = log.next().value().scan, exact = cast_scan(grid, row.pose, settings.lidar);
    ASSERT_EQ(scan.time, row.time);
    for (std::size_t beam = 0; beam < exact.ranges.size(); ++beam)
      wrong += std::abs(scan.ranges.at(beam) - std::min(exact.ranges[beam], exact.range_max)) > 0.002;
  }
  EXPECT_LT(wrong, 20);
}

}  // namespace
}  // namespace myriad::test
