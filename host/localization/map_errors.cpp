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
  misses_ = memory * misses_ + misfit.misses;
  opposed_ = memory * opposed_ + misfit.opposed;
  last_ = misfit;
}

Eigen::Matrix3d MapErrors::calibrated(const Eigen::Matrix3d& cloud, const LocalizerSettings::Sensor& sensor) const {
  // The first term is the sampling's own error. The factors are measured, on simulated and on real runs. A beam
  // model's cloud is narrower, and its ranges are rounded.
  const double scale = (0.014 + (15 * std::max(0.0, shared_) + 42 * own_) / square(sensor.sigma)) *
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
  constexpr double few = 20;
  const double offset_variance = square(misses_ / (opposed_ + few)) + square(last_.cell / 2) * few / (opposed_ + few);
  // It is a steady error, not one with a normal's tails, so a share of its square keeps it inside the ellipse.
  const Eigen::Vector2d shift(last_.shift.x, last_.shift.y);
  covariance.topLeftCorner<2, 2>() += 0.35 * offset_variance * shift * shift.transpose();
  return covariance;
}

}  // namespace myriad
