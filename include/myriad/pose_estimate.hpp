#pragma once
#include <Eigen/Core>
#include <cstddef>

#include "myriad/pose.hpp"
#include "myriad/status.hpp"

namespace myriad {

/// Where the robot is, after one scan.
struct PoseEstimate {
  Pose2 map_from_base;
  Eigen::Matrix3d covariance = Eigen::Matrix3d::Zero();  ///< Of x, y and yaw, in the map's frame.
  Status status = Status::ambiguous;
  std::size_t particles = 0;
  double ess = 0;                ///< The effective sample size.
  bool updated = false;          ///< Whether the filter stepped. If not, odometry carried the last pose forward.
  bool odometry_jumped = false;  ///< It leapt further than a robot can, as after a reset, and the leap was ignored.
  double fit = 0;                ///< How well the last scan weighed lay on the map's walls, from 0 to 1.
};

}  // namespace myriad
