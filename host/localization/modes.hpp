#pragma once
#include <Eigen/Core>
#include <cstddef>
#include <span>
#include <vector>

#include "myriad/models/lidar_robot.hpp"
#include "myriad/pose.hpp"

namespace myriad {

/// One connected lump of the belief.
struct Mode {
  Pose2 mean;
  Eigen::Matrix3d covariance;
  double weight;  ///< Its share of the belief.
};

struct Modes {
  std::vector<Mode> heaviest_first;  ///< Those whose peak is at least a quarter of the highest.
  std::size_t bins;                  ///< How many cells of pose space hold a draw.
};

/// Sorts equally weighted draws into bins of pose space, and gathers the bins around each peak. There must be a
/// draw.
Modes find_modes(std::span<const PlanarPose<float>> draws);

/// The share of the draws within 1 m and half a radian of a pose.
double share_around(const Pose2& pose, std::span<const PlanarPose<float>> draws);

/// How many particles keep the KL divergence from a belief that fills `bins` below `error`, 99 times in 100 (Fox 2003).
double kld_count(std::size_t bins, double error);

}  // namespace myriad
