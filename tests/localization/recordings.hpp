#pragma once
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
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

inline OccupancyGrid solid(int width, int height, double resolution) {
  return {width, height, resolution, {}, std::vector(static_cast<std::size_t>(width) * height, Cell::occupied)};
}

inline void carve(OccupancyGrid& map, int left, int bottom, int width, int height) {
  for (int j = bottom; j < bottom + height; ++j) std::fill_n(&map.cells[j * map.width + left], width, Cell::free);
}

/// The square of the position's error, in standard deviations.
inline double surprise(const PoseEstimate& estimate, const Pose2& truth) {
  const Eigen::Vector2d error(estimate.map_from_base.x - truth.x, estimate.map_from_base.y - truth.y);
  return error.dot(estimate.covariance.topLeftCorner<2, 2>().inverse() * error);
}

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

  Errors errors(const std::vector<PoseEstimate>& estimates) const {
    Scorer scorer(reference);
    for (std::size_t i = 0; i < entries.size(); ++i) scorer.add({entries[i].scan.time, estimates[i].map_from_base});
    return scorer.errors().value();
  }

  /// From the true start.
  Errors track(Backend backend) const { return errors(run({.initial_pose = start, .backend = backend})); }

  /// So many scans from one index, then so many from another, with the odometry smooth across the joint. Stamps stay.
  Drive spliced(std::size_t first, std::size_t before, std::size_t second, std::size_t after) const {
    Drive joined{map, start};
    const Pose2 shift =
        entries[first + std::max<std::size_t>(before, 1) - 1].odom_from_base * inverse(entries[second].odom_from_base);
    for (std::size_t k = 0; k < before + after; ++k) {
      LogEntry& entry = joined.entries.emplace_back(entries[k < before ? first + k : second + k - before]);
      if (k >= before) entry.odom_from_base = shift * entry.odom_from_base;
      const auto truth = std::ranges::find(reference, entry.scan.time, &StampedPose::time);
      if (truth != reference.end()) joined.reference.push_back(*truth);
    }
    return joined;
  }

  /// Hides a share of every scan behind three arcs that wander about, 0.5 to 1.5 m away.
  void block(double share) {
    for (auto& [scan, odometry] : entries) {
      const auto beams = static_cast<double>(scan.ranges.size());
      for (int arc = 0; arc < 3; ++arc) {
        const double turns = 1 + arc / 3.0 + std::fmod(0.03 * scan.time, 1) + 0.1 * std::sin(0.3 * scan.time + 2 * arc);
        for (auto beam = std::lround(turns * beams); beam < std::lround((turns + share / 3) * beams); ++beam) {
          float& range = scan.ranges[beam % scan.ranges.size()];
          range = std::fmin(range, 1 + 0.5 * std::sin(0.5 * scan.time + arc));
        }
      }
    }
  }

  /// Erases the mapped walls in a share of the square metres, and draws them again so many cells off, unless that is 0.
  void move_walls(double share, int cells) {
    const OccupancyGrid old = map;
    const int side = static_cast<int>(1 / map.resolution), columns = map.width / side + 1;
    Dice dice(1);
    std::vector<bool> is_moved(static_cast<std::size_t>(columns) * (map.height / side + 1));
    std::generate(is_moved.begin(), is_moved.end(), [&] { return dice.chance(share); });
    for (int j = 0; j + cells < map.height; ++j) {
      for (int i = 0; i + cells < map.width; ++i) {
        if (old.at(i, j) != Cell::occupied || !is_moved[j / side * columns + i / side]) continue;
        map.cells[(j + cells) * map.width + i + cells] = Cell::occupied;
        map.cells[j * map.width + i] = Cell::free;
      }
    }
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
