#pragma once
#include <Eigen/Core>
#include <cstddef>
#include <vector>

#include "myriad/pose.hpp"
#include "myriad/status.hpp"

namespace myriad {

/// Another place where the robot may be.
struct RivalPose {
  Pose2 map_from_base;
  double weight = 0;  ///< Its share of the belief, or of what a search has found.
};

/// Where the robot is, after one scan.
struct PoseEstimate {
  Pose2 map_from_base;
  Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();  ///< Of x, y and yaw, in the map's frame.
  Status status = Status::ambiguous;
  std::size_t particles = 0;
  double ess = 0;                   ///< The effective sample size.
  bool updated = false;             ///< Whether the filter stepped. If not, odometry carried the last pose forward.
  bool odometry_jumped = false;     ///< It leapt further than a robot can, as after a reset, and the leap was ignored.
  double fit = 0;                   ///< The share of the scan's returns that end on a mapped wall, seen from this pose.
  double through_walls = 0;         ///< The share that cross one.
  bool searching = false;           ///< A search for a better pose is under way, beside this belief.
  bool relocated = false;           ///< On this scan, what a search found replaced the old belief.
  std::vector<RivalPose> rivals{};  ///< The likeliest few, heaviest first. There are none while `tracking`.
};

}  // namespace myriad
