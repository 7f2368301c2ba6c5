#pragma once
#include <Eigen/Core>
#include <cmath>

namespace myriad {

/// The standard deviations of a position along its least and most certain directions.
struct Ellipse {
  double major, minor;
  double yaw;  ///< Of the major axis.

  /// So many standard deviations hold 95% of a Gaussian in the plane.
  static constexpr double deviations_95 = 2.448;

  /// Whether a point so far from the centre lies in the 95% region.
  bool holds(double dx, double dy) const {
    const double c = std::cos(yaw), s = std::sin(yaw);
    return std::hypot((c * dx + s * dy) / major, (c * dy - s * dx) / minor) <= deviations_95;
  }
};

/// From a covariance of x, y and yaw.
inline Ellipse position_ellipse(const Eigen::Matrix3d& covariance) {
  const double mean = (covariance(0, 0) + covariance(1, 1)) / 2, excess = (covariance(0, 0) - covariance(1, 1)) / 2;
  const double radius = std::hypot(excess, covariance(0, 1));
  return {std::sqrt(std::fmax(mean + radius, 0)), std::sqrt(std::fmax(mean - radius, 0)),
          std::atan2(covariance(0, 1), excess) / 2};
}

}  // namespace myriad
