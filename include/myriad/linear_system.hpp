#pragma once
#include <Eigen/Core>

namespace myriad {

/// A linear Gaussian model of any size, which the Gaussian and grid filters take in place of a model:
///   x  ~ N(start_mean, start_covariance)
///   x' = transition x + control u + state_offset + N(0, process_noise)
///   z  = sensor x + reading_offset + N(0, reading_noise)
/// Its states, controls and measurements are `Eigen::VectorXd`. A NaN in a measurement is a missing reading.
struct LinearSystem {
  Eigen::VectorXd start_mean{};
  Eigen::MatrixXd start_covariance{};  ///< May be singular: zero is a known start.
  Eigen::MatrixXd transition{};        ///< A.
  Eigen::MatrixXd control{};           ///< B. Empty if there is none.
  Eigen::VectorXd state_offset{};      ///< Empty for zero.
  Eigen::MatrixXd process_noise{};     ///< Q. May be singular.
  Eigen::MatrixXd sensor{};            ///< H.
  Eigen::VectorXd reading_offset{};    ///< Empty for zero.
  Eigen::MatrixXd reading_noise{};     ///< R. Positive definite.
};

/// The system with its empty members filled in. Throws an InputError, which starts with the member's name, if one has
/// the wrong size, is not finite, or is no covariance.
LinearSystem checked(LinearSystem system);

}  // namespace myriad
