#pragma once
#include <Eigen/Core>
#include <cstddef>
#include <functional>
#include <optional>

#include "myriad/shared_cloud.hpp"

namespace myriad::series {

/// What any filter believes of the state.
struct Belief {
  Eigen::VectorXd mean;
  Eigen::MatrixXd covariance;
  double log_evidence;          ///< Of all readings since the start.
  bool rejected;                ///< Nothing explained the last readings, so this is the prediction.
  std::optional<double> ess{};  ///< The effective sample size, if there are particles.

  double sd(Eigen::Index field) const { return std::sqrt(std::max(covariance(field, field), 0.0)); }
};

/// The calls that the filters share, on plain vectors. It checks nothing, and a state may be padded.
class AnyFilter {
 public:
  virtual ~AnyFilter() = default;

  virtual void update(const Eigen::VectorXd& readings) = 0;
  virtual void advance(const Eigen::VectorXd& control, const Eigen::VectorXd& readings) = 0;
  virtual Belief estimate() const = 0;

  virtual void remember(std::size_t steps) = 0;
  virtual Belief smoothed(std::size_t steps_back) const = 0;
  /// Gives each remembered state and the present one, oldest first.
  virtual void smooth(const std::function<void(const Belief&)>& take) const = 0;

  // Each of these is empty for the filters that have no such thing.
  virtual std::optional<SharedCloud> share() const = 0;
  /// Equally weighted particles, a column for each.
  virtual Eigen::MatrixXf sample(std::size_t at_most) const = 0;
  /// A grid's probabilities. The last axis runs fastest.
  virtual Eigen::ArrayXd cells() const = 0;
};

}  // namespace myriad::series
