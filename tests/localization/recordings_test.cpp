// Real robots, scored against the poses of a SLAM solution.
#include "localization/recordings.hpp"

#include <fmt/core.h>

#include <map>

#include "support/backends.hpp"

namespace myriad::test {
namespace {

using WholeRecording = OnEachBackend;

const std::map<std::string, Pose2> starts{
    {"intel", {-0.095, -0.093, 0.106}}, {"fr079", {0.041, -0.001, 0.002}}, {"csail", {-0.058, 0.021, -0.205}}};

double share_of(Status status, const std::vector<PoseEstimate>& estimates) {
  return static_cast<double>(std::ranges::count(estimates, status, &PoseEstimate::status)) / estimates.size();
}

std::map<double, Pose2> reference_by_time(const Drive& drive) {
  std::map<double, Pose2> reference;
  for (const StampedPose& stamped : drive.reference) reference[stamped.time] = stamped.pose;
  return reference;
}

TEST_P(WholeRecording, IsFollowedToThreeCentimetres) {
  SKIP_WITHOUT_DATA();
  for (const auto& [name, start] : starts) {
    const Drive drive = recorded_drive(name, start);
    const auto estimates = drive.run({.initial_pose = start, .backend = GetParam()});
    const Errors errors = drive.errors(estimates);
    EXPECT_GE(share_of(Status::tracking, estimates), 0.97) << name;
    EXPECT_EQ(errors.poses, drive.reference.size()) << name;
    EXPECT_LE(errors.median, 0.03) << name;
    EXPECT_LE(errors.rmse, 0.05) << name;
    EXPECT_LE(errors.max, 0.5) << name;
  }
}

/// Whether a search from scan `first` is right at the first reference pose after 5 m of driving.
bool is_found(const Drive& drive, const std::map<double, Pose2>& reference, std::size_t first, Backend backend) {
  Localizer localizer(drive.map, {.seed = first, .backend = backend});
  double driven = 0;
  for (std::size_t i = first; i < drive.entries.size(); ++i) {
    const LogEntry& entry = drive.entries[i];
    if (i > first) driven += distance(drive.entries[i - 1].odom_from_base, entry.odom_from_base);
    const Pose2 pose = localizer.update(entry.scan, entry.odom_from_base).map_from_base;
    if (const auto truth = reference.find(entry.scan.time); driven >= 5 && truth != reference.end()) {
      return distance(pose, truth->second) <= 0.5 && std::abs(wrapped(pose.yaw - truth->second.yaw)) <= 0.1745;
    }
  }
  return false;
}

TEST_P(WholeRecording, IsFoundFromNowhereNineteenTimesInTwenty) {
  SKIP_WITHOUT_DATA();
  for (const auto& [name, start] : starts) {
    const Drive drive = recorded_drive(name, start);
    const auto reference = reference_by_time(drive);
    // The map was drawn from the scans that have a reference pose, so a search starts on the others.
    std::vector<std::size_t> unmapped;
    for (std::size_t i = 0; i < drive.entries.size() * 95 / 100; ++i) {
      if (!reference.contains(drive.entries[i].scan.time)) unmapped.push_back(i);
    }
    int found = 0;
    for (std::size_t k = 0; k < 20; ++k)
      found += is_found(drive, reference, unmapped[k * unmapped.size() / 20], GetParam());
    RecordProperty(name, found);
    EXPECT_GE(found, 19) << name;
  }
}

TEST_P(WholeRecording, IsFollowedThroughACrowd) {
  SKIP_WITHOUT_DATA();
  for (const auto& [name, start] : starts) {
    Drive drive = recorded_drive(name, start);
    drive.block(0.4);
    const auto estimates = drive.run({.initial_pose = start, .backend = GetParam()});
    const auto reference = reference_by_time(drive);
    double far_off = 0;
    for (std::size_t i = 0; i < estimates.size(); ++i) {
      const auto truth = reference.find(drive.entries[i].scan.time);
      far_off += truth != reference.end() && distance(estimates[i].map_from_base, truth->second) > 0.5;
    }
    RecordProperty(name, fmt::format("median {:.3f}, over 0.5 m {:.4f}, lost {:.4f}", drive.errors(estimates).median,
                                     far_off / reference.size(), share_of(Status::lost, estimates)));
    EXPECT_LE(drive.errors(estimates).median, 0.05) << name;
    EXPECT_LE(far_off / reference.size(), 0.01) << name;
    EXPECT_LE(share_of(Status::lost, estimates), 0.02) << name;
  }
}

/// What became of some kidnappings, on the scans that have a reference pose.
struct Kidnappings {
  int found = 0, tracking = 0, wrongly_tracking = 0;
  double longest = 0;  ///< Metres driven until found.

  /// The joint comes after `before` scans.
  void add(const Drive& drive, std::size_t before, const LocalizerSettings& settings) {
    const auto reference = reference_by_time(drive);
    const auto estimates = drive.run(settings);
    double driven = 0, found_after = HUGE_VAL;
    for (std::size_t i = before; i < estimates.size(); ++i) {
      driven += distance(drive.entries[i - 1].odom_from_base, drive.entries[i].odom_from_base);
      const auto truth = reference.find(drive.entries[i].scan.time);
      if (i < before + 2 || truth == reference.end() || estimates[i].status != Status::tracking) continue;
      const double error = distance(estimates[i].map_from_base, truth->second);
      ++tracking;
      wrongly_tracking += error > 1;
      found_after = error < 0.5 ? std::min(found_after, driven) : HUGE_VAL;
    }
    found += found_after <= 10;
    longest = std::max(longest, found_after);
  }
};

/// How many scans from `first` on it takes to drive so far.
std::size_t scans_for(const Drive& drive, std::size_t first, double metres) {
  std::size_t last = first;
  for (; metres > 0 && last + 1 < drive.entries.size(); ++last)
    metres -= distance(drive.entries[last].odom_from_base, drive.entries[last + 1].odom_from_base);
  return last - first;
}

TEST_P(WholeRecording, IsFoundAgainAfterNineKidnappingsInTen) {
  SKIP_WITHOUT_DATA();
  for (const auto& [name, start] : starts) {
    const Drive drive = recorded_drive(name, start);
    const auto reference = reference_by_time(drive);
    std::vector<std::size_t> known;
    for (std::size_t i = 0; i < drive.entries.size() * 9 / 10; ++i) {
      if (reference.contains(drive.entries[i].scan.time)) known.push_back(i);
    }
    const auto pose = [&](std::size_t i) { return reference.at(drive.entries[i].scan.time); };
    Kidnappings kidnappings;
    for (std::size_t k = 0; k < 10; ++k) {
      const std::size_t from = known[k * known.size() / 10], before = scans_for(drive, from, 5);
      std::size_t to = (k * 7 + 4) * known.size() / 20;
      while (distance(pose(from), pose(known[to % known.size()])) < 10) ++to;
      to = known[to % known.size()];
      kidnappings.add(drive.spliced(from, before, to, scans_for(drive, to, 12)), before,
                      {.initial_pose = pose(from), .seed = k, .backend = GetParam()});
    }
    RecordProperty(name, fmt::format("found {}, within {:.1f} m; {} of {} tracking poses wrong", kidnappings.found,
                                     kidnappings.longest, kidnappings.wrongly_tracking, kidnappings.tracking));
    EXPECT_GE(kidnappings.found, 9) << name;
    EXPECT_LE(kidnappings.wrongly_tracking, 0.02 * kidnappings.tracking) << name;
  }
}

RUN_ON_EACH_BACKEND(WholeRecording);

}  // namespace
}  // namespace myriad::test
