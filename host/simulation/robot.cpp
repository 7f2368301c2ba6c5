#include "simulation/robot.hpp"

#include <cmath>
#include <limits>

#include "settings/settings.hpp"
#include "simulation/tour.hpp"

namespace myriad {

void declare(Settings& settings, RobotSettings& robot) {
  settings.add("robot.beams", robot.lidar.beams, "", {2, 10000}, "Beams in a scan.");
  settings.add("robot.field_of_view", robot.lidar.field_of_view, "rad", {0.1, 2 * std::numbers::pi},
               "The angle that a scan sweeps.");
  settings.add("robot.range_max", robot.lidar.range_max, "m", {0.5, 80}, "The lidar's reach.");
  settings.add("robot.mount", robot.lidar.base_from_laser, "The lidar's pose on the base.");
  settings.add("robot.range_sd", robot.range_sd, "m", {0, 1}, "The standard deviation of a range.");
  settings.add("robot.dropout", robot.dropout, "", {0, 1}, "The share of beams that give no return at random.");
  settings.add("robot.scale_error", robot.scale_error, "", {-0.5, 0.5},
               "The share by which odometry overstates distance.");
  settings.add("robot.yaw_drift", robot.yaw_drift, "rad/m", {-0.5, 0.5}, "How steadily odometry veers to the left.");
  settings.add("robot.odometry_sd", robot.odometry_sd, "m, rad", {0, 1},
               "Odometry's random error in x, y and yaw after 1 m.");
  settings.add("robot.people", robot.people, "", {0, 200}, "People along the tour, who are not on the map.");
}

SimulatedRobot::SimulatedRobot(Building building, std::uint64_t seed, const RobotSettings& settings)
    : building_(std::move(building)),
      settings_(checked(settings)),
      dice_(~seed),  // Not the draws that made the building.
      people_(place_people(building_, settings.people, dice_)) {}

SimulatedStep SimulatedRobot::next() {
  const std::vector<Pose2>& tour = building_.tour;
  const Pose2& truth = tour[step_ % tour.size()];
  SimulatedStep step = {{sense(truth, static_cast<double>(step_) * scan_period), odom_from_base_}, truth};
  ++step_;
  odom_from_base_ = odom_from_base_ * as_odometry(inverse(truth) * tour[step_ % tour.size()]);
  return step;
}

Scan SimulatedRobot::sense(const Pose2& map_from_base, double time) {
  Scan scan = cast_scan(building_.grid, map_from_base, settings_.lidar);
  scan.time = time;
  occlude(scan, map_from_base, people_);
  for (float& range : scan.ranges) {
    range += static_cast<float>(dice_.normal(settings_.range_sd));
    if (dice_.chance(settings_.dropout) || !scan.is_return(range)) range = std::numeric_limits<float>::infinity();
  }
  return scan;
}

Pose2 SimulatedRobot::as_odometry(const Pose2& motion) {
  const double metres = distance({}, motion), scale = 1 + settings_.scale_error;
  const double sd = settings_.odometry_sd * std::sqrt(metres);
  return {scale * motion.x + dice_.normal(sd), scale * motion.y + dice_.normal(sd),
          motion.yaw + settings_.yaw_drift * metres + dice_.normal(sd)};
}

}  // namespace myriad
