#pragma once
#include <Eigen/Core>
#include <cmath>

namespace myriad {

/// The standard deviations of a position along its least and most certain directions.
struct Ellipse {
  double major, minor;
  double yaw;  ///< Of the major axis.
};

/// From a covariance of x, y and yaw.
inline Ellipse position_ellipse(const Eigen::Matrix3d& covariance) {
  const double mean = (covariance(0, 0) + covariance(1, 1)) / 2, excess = (covariance(0, 0) - covariance(1, 1)) / 2;
  const double radius = std::hypot(excess, covariance(0, 1));
  return {std::sqrt(std::fmax(mean + radius, 0)), std::sqrt(std::fmax(mean - radius, 0)),
          std::atan2(covariance(0, 1), excess) / 2};
}

}  // namespace myriad
