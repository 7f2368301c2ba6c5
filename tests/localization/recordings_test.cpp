// Real robots, scored against the poses of a SLAM solution.
#include "localization/recordings.hpp"

#include <map>

#include "support/backends.hpp"

namespace myriad::test {
namespace {

using WholeRecording = OnEachBackend;

const std::map<std::string, Pose2> starts{
    {"intel", {-0.095, -0.093, 0.106}}, {"fr079", {0.041, -0.001, 0.002}}, {"csail", {-0.058, 0.021, -0.205}}};

TEST_P(WholeRecording, IsFollowedToThreeCentimetres) {
  SKIP_WITHOUT_DATA();
  for (const auto& [name, start] : starts) {
    const Drive drive = recorded_drive(name, start);
    const Errors errors = drive.track(GetParam());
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
    std::map<double, Pose2> reference;
    for (const StampedPose& stamped : drive.reference) reference[stamped.time] = stamped.pose;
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

RUN_ON_EACH_BACKEND(WholeRecording);

}  // namespace
}  // namespace myriad::test
