#pragma once
#include <Eigen/Core>
#include <cstddef>
#include <type_traits>

#include "myriad/engine/cloud.hpp"

namespace myriad {

template <class State, int D = sizeof(State) / sizeof(float)>
struct Estimate {
  /// In the order of the state's fields. Of a state with over 16, only the variances are kept.
  using Covariance =
      std::conditional_t<engine::is_wide<D>, Eigen::DiagonalMatrix<double, D>, Eigen::Matrix<double, D, D>>;

  State mean;
  Covariance covariance;
  double ess;           ///< The effective sample size.
  double log_evidence;  ///< Of all measurements since the start.
  std::size_t invalid;  ///< Particles that the last call gave no weight, as their state or likelihood was NaN.
  bool rejected;        ///< No particle explained the last measurement, so this is the prediction.

  static Estimate from(const engine::Summary<D>& summary) {
    constexpr int columns = std::tuple_size_v<decltype(summary.covariance)> / D;
    return {bytes_as<State>(summary.mean),
            Covariance(Eigen::Matrix<double, D, columns>(summary.covariance.data())),
            summary.ess,
            summary.log_evidence,
            summary.invalid,
            summary.rejected};
  }
};

}  // namespace myriad
