// The status, the search after a loss, and the covariance, on simulated robots.
#include <algorithm>
#include <span>

#include "localization/recordings.hpp"
#include "myriad/numbers.hpp"
#include "support/backends.hpp"

namespace myriad::test {
namespace {

using Recovering = OnEachBackend;

/// A small search keeps these tests quick.
LocalizerSettings from(const Pose2& start, Backend backend) {
  return {.initial_pose = start, .backend = backend, .count = {.max = 250'000}};
}

auto count_of(Status status, std::span<const PoseEstimate> estimates) {
  return std::ranges::count(estimates, status, &PoseEstimate::status);
}

void expect_found_in_the_end(const Drive& drive, const std::vector<PoseEstimate>& estimates) {
  EXPECT_EQ(estimates.back().status, Status::tracking);
  EXPECT_LT(distance(estimates.back().map_from_base, drive.reference.back().pose), 0.1);
}

TEST_P(Recovering, NoticesAKidnappingAtOnceAndComesBack) {
  const Drive drive = simulated_drive(2, 460).spliced(0, 40, 400, 60);
  const auto estimates = drive.run(from(drive.start, GetParam()));
  EXPECT_EQ(count_of(Status::tracking, std::span(estimates).first(40)), 40);
  const auto moved = std::ranges::find(estimates, true, &PoseEstimate::relocated);
  ASSERT_NE(moved, estimates.end());
  ASSERT_GT(moved - estimates.begin(), 41);
  for (auto estimate = estimates.begin() + 41; estimate != moved; ++estimate) {
    EXPECT_NE(estimate->status, Status::tracking);
    EXPECT_LT(distance(estimate->map_from_base, drive.reference[39].pose), 3);  // The old belief is kept meanwhile.
    EXPECT_FALSE(estimate->rivals.empty());
  }
  expect_found_in_the_end(drive, estimates);
}

TEST_P(Recovering, NoticesBeingCarriedWhileTheWheelsAreStill) {
  const Drive tour = simulated_drive(2, 401, {.people = 0});
  Drive drive{tour.map, tour.start};
  for (int i = 0; i < 70; ++i) {
    drive.visit(tour.reference[i < 10 ? 0 : 400].pose);
    drive.entries.back().odom_from_base = {};
  }
  const auto estimates = drive.run(from(drive.start, GetParam()));
  EXPECT_EQ(estimates[9].status, Status::tracking);
  EXPECT_NE(estimates[10].status, Status::tracking);
  expect_found_in_the_end(drive, estimates);
}

TEST_P(Recovering, OverrulesAWrongInitialPose) {
  const Drive tour = simulated_drive(3, 301), drive = tour.spliced(0, 0, 0, 80);
  const auto estimates = drive.run(from(tour.reference.back().pose, GetParam()));
  EXPECT_EQ(count_of(Status::tracking, std::span(estimates).subspan(1, 3)), 0);
  expect_found_in_the_end(drive, estimates);
}

TEST_P(Recovering, SaysLostOnTheWrongMapAndSearchesEverMoreRarely) {
  Drive drive = simulated_drive(3, 300);
  drive.map = solid(100, 100, 0.05);
  carve(drive.map, 30, 30, 30, 20);
  auto settings = from({2, 2, 0}, GetParam());
  settings.count = {.min = 256, .max = 20'000};
  const auto estimates = drive.run(settings);
  EXPECT_EQ(count_of(Status::tracking, std::span(estimates).subspan(1)), 0);
  EXPECT_GT(count_of(Status::lost, estimates), 200);
  EXPECT_LT(std::ranges::count(std::span(estimates).last(150), true, &PoseEstimate::searching), 75);
}

TEST_P(Recovering, SpreadsASearchOverSeveralScans) {
  const Drive drive = simulated_drive(2, 470).spliced(0, 20, 400, 70);
  auto settings = from(drive.start, GetParam());
  settings.search.particles_per_update = 25'000;
  for (const bool knows_start : {true, false}) {
    if (!knows_start) settings.initial_pose.reset();
    const auto estimates = drive.run(settings);
    EXPECT_LE(std::ranges::max(estimates, {}, &PoseEstimate::particles).particles, 25'000);
    EXPECT_EQ(count_of(Status::tracking, std::span(estimates).subspan(knows_start ? 21 : 0, 9)), 0);
    expect_found_in_the_end(drive, estimates);
  }
}

TEST_P(Recovering, TakesNeitherACrowdNorMovedWallsForALoss) {
  Drive crowded = simulated_drive(4, 300), rebuilt = crowded;
  crowded.block(0.4);
  rebuilt.move_walls(0.2, 8);
  for (const Drive& drive : {crowded, rebuilt}) {
    const auto estimates = drive.run(from(drive.start, GetParam()));
    EXPECT_EQ(count_of(Status::lost, estimates), 0);
    EXPECT_LT(drive.errors(estimates).max, 0.3);
  }
}

TEST_P(Recovering, StaysPutWhileALidarIsCovered) {
  const Drive tour = simulated_drive(4, 120);
  for (const bool has_other : {false, true}) {
    Drive drive{tour.map, tour.start, {}, tour.reference};
    for (std::size_t i = 0; i < tour.entries.size(); ++i) {
      if (has_other) drive.entries.push_back(tour.entries[i]);
      Scan& scan = drive.entries.emplace_back(tour.entries[i]).scan;
      scan.lidar = 1;
      // A cloth, or beside a lidar that sees well, a cart.
      if (i >= 60 && i < 90) std::ranges::fill(scan.ranges, has_other ? 0.6F : 0.25F);
    }
    const auto estimates = drive.run(from(drive.start, GetParam()));
    EXPECT_EQ(count_of(Status::lost, estimates), 0);
    EXPECT_LT(drive.errors(estimates).max, 0.2);
  }
}

TEST_P(Recovering, DropsASlowSearchWhenTheScansFitAgain) {
  Drive drive = simulated_drive(2, 400);
  drive.entries[30].scan.ranges = drive.entries.back().scan.ranges;
  drive = drive.spliced(0, 0, 0, 80);
  auto settings = from(drive.start, GetParam());
  settings.search.particles_per_update = 5000;
  const auto estimates = drive.run(settings);
  EXPECT_TRUE(estimates[30].searching);
  EXPECT_GE(count_of(Status::tracking, estimates), 70);
}

TEST_P(Recovering, AllowsForWallsAtTheEdgesOfTheirCells) {
  Drive drive{solid(400, 400, 0.05), {2, 2, 0}};
  carve(drive.map, 1, 1, 398, 398);
  for (int i = 0; i < 100; ++i) {  // In a corner of a hall, where no wall has one opposite.
    drive.visit({2 + 0.5 * std::sin(0.1 * i), 2.5 - 0.5 * std::cos(0.1 * i), 0.1 * i}, {.range_max = 4});
    Scan& scan = drive.entries.back().scan;
    for (std::size_t beam = 0; beam < scan.ranges.size(); ++beam) {
      const Pose2& pose = drive.reference.back().pose;
      const Vec2<double> ray = direction(pose.yaw + scan.bearing(beam));
      scan.ranges[beam] = 1 / std::max({-ray.x / (pose.x - 0.05), -ray.y / (pose.y - 0.05), 0.01});
    }
  }
  const auto estimates = drive.run(from(drive.start, GetParam()));
  EXPECT_GT(drive.errors(estimates).median, 0.02);
  for (std::size_t i = 0; i < 100; ++i) ASSERT_LT(surprise(estimates[i], drive.reference[i].pose), 5.991) << i;
}

TEST_P(Recovering, SmoothsEveryScanOnceAndInOrderAcrossAKidnapping) {
  const Drive drive = simulated_drive(2, 460, {.odometry_sd = 0.05}).spliced(0, 60, 400, 60);
  auto settings = from(drive.start, GetParam());
  settings.smooth = true;
  Localizer localizer(drive.map, settings);
  std::vector<StampedPose> path;
  for (const LogEntry& entry : drive.entries) {
    localizer.update(entry.scan, entry.odom_from_base);
    std::ranges::copy(localizer.smoothed(&entry == &drive.entries.back()), std::back_inserter(path));
  }
  ASSERT_EQ(path.size(), 120);
  for (std::size_t i = 0; i < path.size(); ++i) {
    ASSERT_EQ(path[i].time, drive.reference[i].time);
    if (i >= 50 && i < 70) continue;  // These looked back from beyond the joint, or were lost.
    ASSERT_LT(distance(path[i].pose, drive.reference[i].pose), 0.06) << i;
  }
}

TEST_P(Recovering, IsNoLongerSureAfterDrivingBlind) {
  Drive drive = simulated_drive(5, 250);
  for (LogEntry& entry : std::span(drive.entries).subspan(10)) entry.scan.ranges.clear();
  const auto estimates = drive.run(from(drive.start, GetParam()));
  EXPECT_EQ(estimates[20].status, Status::tracking);
  EXPECT_EQ(estimates.back().status, Status::ambiguous);
}

TEST_P(Recovering, PutsTheTruthInsideTheEllipseAboutAsOftenAsItClaims) {
  const std::vector<RobotSettings> robots{{}, {.range_sd = 0.04}, {.lidar = {.beams = 180, .field_of_view = 3.14}}};
  for (std::size_t k = 0; k < robots.size(); ++k) {
    const Drive drive = simulated_drive(31 + k, 700, robots[k]);
    const auto estimates = drive.run(from(drive.start, GetParam()));
    double inside = 0;
    for (std::size_t i = 0; i < estimates.size(); ++i)
      inside += surprise(estimates[i], drive.reference[i].pose) < 5.991;
    EXPECT_GE(inside / estimates.size(), 0.90) << k;
    EXPECT_LE(inside / estimates.size(), 0.99) << k;
  }
}

TEST_P(Recovering, GrowsUnsureAlongABareCorridorAlone) {
  Drive drive{solid(900, 40, 0.1), {15, 2, 0}};
  carve(drive.map, 1, 10, 898, 20);
  for (int i = 0; i <= 250; ++i) {
    drive.visit({15 + 0.2 * i, 2, 0}, {.beams = 90, .range_max = 10});
    drive.entries.back().odom_from_base.x *= 1.02;
  }
  auto settings = from(drive.start, GetParam());
  settings.count.max = 30'000;
  const auto estimates = drive.run(settings);
  for (std::size_t i = 0; i < estimates.size(); ++i) {
    const PoseEstimate& estimate = estimates[i];
    ASSERT_LT(std::abs(estimate.map_from_base.x - drive.reference[i].pose.x), 3 * std::sqrt(estimate.covariance(0, 0)));
    ASSERT_LT(std::abs(estimate.map_from_base.y - 2), 3 * std::sqrt(estimate.covariance(1, 1))) << i;
    ASSERT_LT(estimate.covariance(1, 1), 0.05 * 0.05) << i;
    ASSERT_NE(estimate.status, Status::lost) << i;
  }
  EXPECT_GT(estimates[250].covariance(0, 0), 2 * estimates[50].covariance(0, 0));
}

RUN_ON_EACH_BACKEND(Recovering);

}  // namespace
}  // namespace myriad::test
