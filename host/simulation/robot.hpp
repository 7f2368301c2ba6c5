#pragma once
#include <cstdint>
#include <vector>

#include "simulation/building.hpp"
#include "simulation/dice.hpp"
#include "simulation/people.hpp"
#include "simulation/ray_cast.hpp"

namespace myriad {

class Settings;

struct RobotSettings {
  Lidar lidar = {.base_from_laser = {0.2, 0.05, 0}};
  double range_sd = 0.015;
  double dropout = 0.02;
  double scale_error = 0.02;
  double yaw_drift = 0.004;
  double odometry_sd = 0.01;
  int people = 8;
};

/// All keys are in the group "robot".
void declare(Settings& settings, RobotSettings& robot);

struct SimulatedStep {
  LogEntry entry;
  Pose2 map_from_base;  ///< The truth.
};

/// A robot that drives a building's tour, lap after lap. Its clock and its odometry start at zero.
class SimulatedRobot {
 public:
  SimulatedRobot(Building building, std::uint64_t seed, const RobotSettings& settings = {});

  /// The next scan, `scan_period` after the last.
  SimulatedStep next();

 private:
  Scan sense(const Pose2& map_from_base, double time);
  Pose2 as_odometry(const Pose2& motion);

  Building building_;
  RobotSettings settings_;
  Dice dice_;
  std::vector<Person> people_;
  std::size_t step_ = 0;
  Pose2 odom_from_base_;
};

}  // namespace myriad
