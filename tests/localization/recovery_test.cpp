// The status, the search after a loss, and the covariance, on simulated robots.
#include <algorithm>
#include <span>

#include "localization/recordings.hpp"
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
