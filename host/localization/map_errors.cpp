#include "localization/map_errors.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>

#include "localization/odometry.hpp"

namespace myriad {

void MapErrors::add(const Misfit& misfit) {
  const double rate = std::max(0.07, 1.0 / ++scans_), memory = 0.998;
  shared_ = std::lerp(shared_, misfit.shared, rate);
  own_ = std::lerp(own_, misfit.own, rate);
  misses_ = memory * misses_ + misfit.opposed * misfit.misses;  // Least squares, for the offset below.
  opposed_ = memory * opposed_ + square(misfit.opposed);
  last_ = misfit;
}

Eigen::Matrix3d MapErrors::calibrated(const Eigen::Matrix3d& cloud, const LocalizerSettings::Sensor& sensor) const {
  // The first term is the sampling's own error. The factors are measured, on simulated and on real runs. A beam
  // model's cloud is narrower, and its ranges are rounded.
  const double scale = (0.014 + (14 * std::max(0.0, shared_) + 32 * own_) / square(sensor.sigma)) *
                       (sensor.model == SensorModel::beam ? 2.5 : 1);
  const Eigen::DiagonalMatrix<double, 3> in_metres(1, 1, typical_range);
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> axes;
  axes.computeDirect(in_metres * cloud * in_metres);
  const Eigen::Array3d variances = axes.eigenvalues().cwiseMax(1e-8);
  // Directions in which the scans say little, as along a corridor, keep the cloud's width.
  const Eigen::Array3d unseen = 1 - 1 / (1 + (variances / square(1.5 * sensor.sigma)).square());
  const Eigen::Matrix3d back = in_metres.inverse() * axes.eigenvectors();
  Eigen::Matrix3d covariance =
      back * (variances * (unseen + scale * (1 - unseen))).matrix().asDiagonal() * back.transpose();

  // All walls may lie nearer than their cells' centres, by up to half a cell. Only opposite walls show that; where
  // there are none the pose takes it up, and the scan fits perfectly.
  constexpr double few = 30;
  const double seen = misses_ / (opposed_ + few),
               offset = std::abs(seen) > last_.cell / 7 ? seen : 0;  // Less is noise.
  const double offset_variance = square(offset) + square(last_.cell / 2) * few / (opposed_ + few);
  const Eigen::Vector2d shift(last_.shift.x, last_.shift.y);
  covariance.topLeftCorner<2, 2>() += offset_variance * shift * shift.transpose();
  return covariance;
}

}  // namespace myriad
