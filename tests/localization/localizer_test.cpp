#include <algorithm>
#include <numbers>

#include "localization/beam_ends.hpp"
#include "localization/odometry.hpp"
#include "localization/recordings.hpp"
#include "support/backends.hpp"

namespace myriad::test {
namespace {

using Localizing = OnEachBackend;
constexpr double half_turn = std::numbers::pi;

void expect_same_track(const Errors& changed, const Errors& baseline) {
  EXPECT_LT(baseline.rmse, 0.02);
  EXPECT_LE(changed.rmse, baseline.rmse + 0.02);
  EXPECT_LE(changed.yaw_rmse, baseline.yaw_rmse + 0.5 * half_turn / 180);
}

TEST_P(Localizing, FindsTheRobotWithAMillionParticlesAndFollowsItWithThousands) {
  const Drive drive = simulated_drive(2, 100);
  const auto estimates = drive.run({.backend = GetParam()});
  EXPECT_GE(estimates.front().particles, 1'000'000);
  EXPECT_EQ(estimates.front().status, Status::ambiguous);
  EXPECT_LT(estimates.back().particles, 10'000);
  EXPECT_EQ(estimates.back().status, Status::tracking);
  EXPECT_LT(distance(estimates.back().map_from_base, drive.reference.back().pose), 0.05);
}

TEST_P(Localizing, KeepsToAFixedCountOrToTheCap) {
  const Drive drive = simulated_drive(1, 20);
  for (const auto& estimate : drive.run({.particles = 777, .backend = GetParam()})) EXPECT_EQ(estimate.particles, 777);
  const auto capped = drive.run({.backend = GetParam(), .count = {.max = 30'000}});
  EXPECT_EQ(std::ranges::max(capped, {}, &PoseEstimate::particles).particles, 30'000);
}

TEST_P(Localizing, StaysAmbiguousAndOnOneModeAmongIdenticalAisles) {
  // Six aisles, 30 m long and 3 m apart, with a recess every few metres. The third has a room at its far end.
  Drive drive{solid(340, 200, 0.1), {}};
  for (int aisle = 0; aisle < 6; ++aisle) {
    carve(drive.map, 5, 10 + 30 * aisle, 300, 16);
    for (const int x : {20, 55, 78, 120, 141, 185, 230, 262}) carve(drive.map, x, 26 + 30 * aisle, 8, 5);
  }
  carve(drive.map, 295, 60, 35, 36);
  for (int i = 0; i < 290; ++i) drive.visit({2 + 0.1 * i, 7.8, 0}, {.beams = 90, .range_max = 5});

  const auto estimates = drive.run({.backend = GetParam()});
  for (int i = 0; i < 220; ++i) {
    ASSERT_EQ(estimates[i].status, Status::ambiguous) << i;
    ASSERT_LT(std::abs(std::remainder(estimates[i].map_from_base.y - 7.8, 3)), 0.3) << i;
  }
  EXPECT_EQ(estimates.back().status, Status::tracking);
  EXPECT_LT(distance(estimates.back().map_from_base, drive.reference.back().pose), 0.1);
}

TEST_P(Localizing, HasNoHalfCellSlip) {
  for (const int thickness : {1, 5}) {
    Drive drive{solid(80 + 2 * thickness, 80 + 2 * thickness, 0.1), {}};
    carve(drive.map, thickness, thickness, 80, 80);
    const double middle = 4 + 0.1 * thickness;
    for (int i = 0; i < 200; ++i) {
      const double angle = i * half_turn / 100;
      drive.visit({middle + 2.5 * std::cos(angle), middle + 2.5 * std::sin(angle), wrapped(angle + half_turn / 2)},
                  {.beams = 181, .field_of_view = half_turn});
    }
    const auto estimates = drive.run({.initial_pose = drive.reference[0].pose, .backend = GetParam()});
    Eigen::Vector3d bias = Eigen::Vector3d::Zero();  // In x, in y, and ahead.
    for (int i = 0; i < 200; ++i) {
      const Pose2 &pose = estimates[i].map_from_base, &truth = drive.reference[i].pose;
      bias += Eigen::Vector3d(pose.x - truth.x, pose.y - truth.y, (inverse(truth) * pose).x) / 200;
    }
    EXPECT_LT(bias.cwiseAbs().maxCoeff(), 0.02) << "walls of " << thickness << ": " << bias.transpose();
  }
}

TEST_P(Localizing, FollowsAMapThatIsTurnedAndFarFromTheOrigin) {
  Drive drive = simulated_drive(3, 120);
  const Errors baseline = drive.track(GetParam());
  const Eigen::Matrix3d covariance = drive.run({.initial_pose = drive.start, .backend = GetParam()}).back().covariance;

  const Pose2 moved{500'000, 4'000'000, 0.7};
  drive.map.map_from_grid = moved * drive.map.map_from_grid;
  drive.start = moved * drive.start;
  for (StampedPose& stamped : drive.reference) stamped.pose = moved * stamped.pose;
  expect_same_track(drive.track(GetParam()), baseline);

  const Eigen::Matrix3d turn{{std::cos(0.7), -std::sin(0.7), 0}, {std::sin(0.7), std::cos(0.7), 0}, {0, 0, 1}};
  const auto turned = drive.run({.initial_pose = drive.start, .backend = GetParam()}).back().covariance;
  EXPECT_TRUE(turned.isApprox(turn * covariance * turn.transpose(), 1e-3));
}

TEST_P(Localizing, FollowsOnAMapPaddedToTwelveThousandCells) {
  const Drive drive = simulated_drive(4, 80);
  const Errors baseline = drive.track(GetParam());
  for (const auto& [width, height] : {std::pair{12'000, 4'000}, std::pair{4'000, 12'000}}) {
    const int left = width - drive.map.width, bottom = height - drive.map.height;
    Drive padded = drive;
    padded.map = {width, height, 0.05, drive.map.map_from_grid * Pose2{-0.05 * left, -0.05 * bottom, 0},
                  std::vector(std::size_t{48'000'000}, Cell::unknown)};
    for (std::size_t j = 0; j < static_cast<std::size_t>(drive.map.height); ++j) {
      std::copy_n(&drive.map.cells[j * drive.map.width], drive.map.width,
                  &padded.map.cells[(bottom + j) * width + left]);
    }
    expect_same_track(padded.track(GetParam()), baseline);
  }
}

TEST_P(Localizing, UsesTheLasersMount) {
  const Errors baseline = simulated_drive(5, 120, {.lidar = {}}).track(GetParam());
  Drive drive = simulated_drive(5, 120, {.lidar = {.base_from_laser = {-0.3, 0.2, 2}}});
  for (LogEntry& entry : drive.entries) {  // The same beams, swept clockwise.
    Scan& scan = entry.scan;
    scan.angle_min = scan.bearing(scan.ranges.size() - 1);
    scan.angle_increment *= -1;
    std::ranges::reverse(scan.ranges);
  }
  expect_same_track(drive.track(GetParam()), baseline);
}

TEST_P(Localizing, CarriesThePoseOverUselessScansAndAnOdometerReset) {
  Drive drive = simulated_drive(6, 150);
  const Errors baseline = drive.track(GetParam());
  drive.entries[0].scan.ranges.clear();
  std::ranges::fill(drive.entries[30].scan.ranges, NAN);
  drive.entries[31].scan.range_max = 0;
  std::ranges::fill(drive.entries[32].scan.ranges, 0);
  for (int i = 90; i < 150; ++i) drive.entries[i].odom_from_base = Pose2{300, -50, 1} * drive.entries[i].odom_from_base;

  for (int i = 120; i < 150; ++i) {  // The heading alone leaps.
    const Pose2 pivot = drive.entries[119].odom_from_base;
    drive.entries[i].odom_from_base = pivot * Pose2{0, 0, 2.5} * inverse(pivot) * drive.entries[i].odom_from_base;
  }

  expect_same_track(drive.track(GetParam()), baseline);
  const auto estimates = drive.run({.initial_pose = drive.start, .backend = GetParam()});
  for (const int i : {0, 30, 31, 32}) EXPECT_FALSE(estimates[i].updated) << i;
  EXPECT_GT(estimates[32].covariance.trace(), estimates[29].covariance.trace());
  EXPECT_TRUE(estimates[90].odometry_jumped);
  EXPECT_EQ(std::ranges::count(estimates, true, &PoseEstimate::odometry_jumped), 2);
}

TEST_P(Localizing, TakesNoBadReadingForAWallAndKeepsToTheBeamLimit) {
  Drive drive = simulated_drive(6, 150);
  Dice dice(1);
  for (auto& [scan, odometry] : drive.entries) {
    const std::array<float, 5> junk{0, NAN, -infinity, infinity, scan.range_max + 1};
    for (std::size_t beam = 0; beam < scan.ranges.size(); ++beam) {
      if (dice.chance(0.6)) scan.ranges[beam] = junk[beam % junk.size()];
    }
    ASSERT_EQ(beam_ends(limited(scan, {.max_beams = 60})).size(), 60);
  }
  const auto estimates = drive.run({.initial_pose = drive.start, .backend = GetParam(), .sensor = {.max_beams = 60}});
  EXPECT_LT(drive.errors(estimates).max, 0.2);
}

TEST_P(Localizing, WeighsBothOfTwoLidarsAndMovesOnce) {
  const Lidar front{.beams = 90, .field_of_view = 1.5, .base_from_laser = {0.3, 0, 0}};
  const Lidar rear{.beams = 60, .field_of_view = 1.5, .base_from_laser = {-0.3, 0.1, half_turn}};
  const Drive one = simulated_drive(8, 150, {.lidar = front}), other = simulated_drive(8, 150, {.lidar = rear});
  Drive both{one.map, one.start, {}, one.reference};
  for (std::size_t i = 0; i < 150; ++i) {
    both.entries.push_back(one.entries[i]);
    if (i % 2 == 1) continue;
    both.entries.push_back({other.entries[i].scan, one.entries[i].odom_from_base});
    both.entries.back().scan.lidar = 1;
  }
  const auto estimates = both.run({.initial_pose = both.start, .backend = GetParam()});
  EXPECT_GT(std::ranges::count(estimates, true, &PoseEstimate::updated), 200);
  EXPECT_LE(both.errors(estimates).rmse, one.track(GetParam()).rmse);
}

TEST_P(Localizing, StraightensAScanTakenWhileTurning) {
  const Drive tour = simulated_drive(9, 1);
  Drive drive{tour.map, tour.start};
  constexpr double turn = 0.2;
  for (int i = 0; i < 30; ++i) {
    const Pose2 pose = drive.start * Pose2{0, 0, turn * i};
    drive.visit(pose);
    Scan& scan = drive.entries.back().scan;
    for (std::size_t beam = 0; beam < scan.ranges.size(); ++beam)
      scan.ranges[beam] = cast_ray(drive.map, pose * Pose2{0, 0, scan.bearing(beam) + turn * beam / 359}, 12);
  }
  EXPECT_GT(drive.track(GetParam()).yaw_rmse, 0.03);
  for (LogEntry& entry : drive.entries) entry.scan.sweep = {0, 0, turn};
  EXPECT_LT(drive.track(GetParam()).yaw_rmse, 0.003);
}

TEST_P(Localizing, FollowsOmnidirectionalWheelsThatSlipSideways) {
  const Drive tour = simulated_drive(10, 150);
  Drive drive{tour.map, {tour.start.x, tour.start.y, 1}};
  for (const auto& [time, pose] : tour.reference) {
    drive.visit({pose.x, pose.y, 1});
    Pose2& odometry = drive.entries.back().odom_from_base = inverse(drive.start) * drive.reference.back().pose;
    odometry.y *= 1.3;
  }
  const auto estimates =
      drive.run({.initial_pose = drive.start, .backend = GetParam(), .motion = {.wheels = Wheels::omnidirectional}});
  EXPECT_LT(drive.errors(estimates).max, 0.05);

  const auto sd = [](const Pose2& motion, Wheels wheels) { return noisy_step(motion, {.wheels = wheels}).sd.x; };
  EXPECT_FLOAT_EQ(sd({1, 0, 0}, Wheels::omnidirectional), 0.1);
  EXPECT_FLOAT_EQ(sd({0, 1, 0}, Wheels::omnidirectional), 0.2);
  EXPECT_FLOAT_EQ(sd({0, 1, 0}, Wheels::differential), 0.1);
}

TEST_P(Localizing, GrowsNoSurerAtRest) {
  Drive drive = simulated_drive(7, 1);
  drive.entries.resize(1000, drive.entries[0]);
  const auto estimates = drive.run({.initial_pose = drive.start, .backend = GetParam()});
  EXPECT_EQ(std::ranges::count(estimates, true, &PoseEstimate::updated), 1);
  EXPECT_LT(distance(estimates.back().map_from_base, estimates.front().map_from_base), 1e-9);
  EXPECT_LT(surprise(estimates.back(), drive.start), 9.21);  // Inside the 99% ellipse.
  EXPECT_TRUE(estimates.back().covariance.isApprox(estimates.front().covariance, 1e-6));
}

RUN_ON_EACH_BACKEND(Localizing);

TEST(Localizer, RefusesAScanThatIsNotFiniteAndGoesOnAsIfItHadNotCome) {
  const Drive drive = simulated_drive(1, 3);
  const LocalizerSettings settings{.initial_pose = drive.start, .particles = 500};
  Localizer localizer(drive.map, settings);
  PoseEstimate last;
  for (const LogEntry& entry : drive.entries) {
    for (const double wild : {double{NAN}, HUGE_VAL}) {
      Scan scan = entry.scan;
      for (const auto& [name, number] : {std::pair{"scan.time", &scan.time},
                                         {"scan.angle_min", &scan.angle_min},
                                         {"scan.angle_increment", &scan.angle_increment},
                                         {"scan.base_from_laser", &scan.base_from_laser.y},
                                         {"scan.sweep", &scan.sweep.yaw}}) {
        const double sound = std::exchange(*number, wild);
        EXPECT_THAT([&] { localizer.update(scan, {0.5, 0, 0}); }, is_refused_with(name, "not finite"));
        *number = sound;
      }
    }
    last = localizer.update(entry.scan, entry.odom_from_base);
  }
  EXPECT_EQ(distance(last.map_from_base, drive.run(settings).back().map_from_base), 0);
}

TEST(Localizer, RefusesBadInputByName) {
  OccupancyGrid map = solid(20, 20, 0.1);
  const auto make = [&](const LocalizerSettings& settings) { return [&map, settings] { Localizer(map, settings); }; };
  EXPECT_THAT(make({}), is_refused_with("no free space"));
  carve(map, 1, 1, 18, 18);
  EXPECT_THAT(make({.initial_pose = Pose2{1, 2.1, 0}}), is_refused_with("initial_pose", "off the map"));
  EXPECT_THAT(make({.initial_pose = Pose2{1, 1, NAN}}), is_refused_with("initial_pose"));
  for (const double sigma : {-0.1, double{NAN}, HUGE_VAL}) {
    EXPECT_THAT(make({.sensor = {.sigma = sigma}}), is_refused_with("sensor.sigma"));
  }
  EXPECT_THAT(make({.count = {.min = 10, .max = 9}}), is_refused_with("count.min", "count.max"));
  EXPECT_THAT([&] { Localizer(map, {.particles = 10}).update({}, {NAN, 0, 0}); }, is_refused_with("odometry"));
  carve(map, 0, 0, 20, 20);
  EXPECT_THAT(make({.particles = 10}), is_refused_with("no occupied cell"));
  map.cells.pop_back();
  EXPECT_THAT(make({}), is_refused_with("width x height"));
}

}  // namespace
}  // namespace myriad::test
