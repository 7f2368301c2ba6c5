#pragma once
#include <string>
#include <vector>

#include "localization/scoring.hpp"
#include "myriad/formats/carmen.hpp"
#include "myriad/formats/ros_map.hpp"
#include "myriad/formats/tum.hpp"
#include "myriad/localizer.hpp"
#include "simulation/robot.hpp"
#include "support/files.hpp"

namespace myriad::test {

/// A map, a log, and where the robot really was.
struct Drive {
  OccupancyGrid map;
  Pose2 start;
  std::vector<LogEntry> entries{};
  std::vector<StampedPose> reference{};

  /// Adds a noise-free scan, with exact odometry.
  void visit(const Pose2& pose, const Lidar& lidar = {}) {
    entries.push_back({cast_scan(map, pose, lidar), pose});
    reference.push_back({entries.back().scan.time = 0.1 * entries.size(), pose});
  }

  std::vector<PoseEstimate> run(const LocalizerSettings& settings) const {
    Localizer localizer(map, settings);
    std::vector<PoseEstimate> estimates;
    estimates.reserve(entries.size());
    for (const LogEntry& entry : entries) estimates.push_back(localizer.update(entry.scan, entry.odom_from_base));
    return estimates;
  }

  /// From the true start.
  Errors track(Backend backend) const {
    const auto estimates = run({.initial_pose = start, .backend = backend});
    Scorer scorer(reference);
    for (std::size_t i = 0; i < entries.size(); ++i) scorer.add({entries[i].scan.time, estimates[i].map_from_base});
    return scorer.errors().value();
  }
};

inline Drive simulated_drive(std::uint64_t seed, int scans, const RobotSettings& settings = {}) {
  const Building building = generate_building(seed);
  SimulatedRobot robot(building, seed, settings);
  Drive drive{building.grid, building.tour.front()};
  for (int i = 0; i < scans; ++i) {
    const SimulatedStep step = robot.next();
    drive.entries.push_back(step.entry);
    drive.reference.push_back({step.entry.scan.time, step.map_from_base});
  }
  return drive;
}

inline Drive recorded_drive(const std::string& name, const Pose2& start) {
  const auto folder = data / "localization" / name;
  Drive drive{read_ros_map(folder / "map.yaml").grid, start, {}, read_tum(folder / "reference.tum")};
  CarmenReader log(folder / (name + ".clf.bz2"));
  while (auto entry = log.next()) drive.entries.push_back(std::move(*entry));
  return drive;
}

}  // namespace myriad::test
