#pragma once
#include <cstddef>
#include <optional>
#include <vector>

#include "myriad/pose.hpp"

namespace myriad {

/// The value below which a share `q` of some values lie. There must be one.
double quantile(std::vector<float> values, double q);

/// Position errors in metres, and the heading's in radians.
struct Errors {
  std::size_t poses = 0;
  double median = 0, rmse = 0, max = 0, yaw_rmse = 0;
};

/// Scores estimates against a reference trajectory. As in evo, each reference pose is paired with the estimate that is
/// nearest in time, if that is within 0.01 s.
class Scorer {
 public:
  explicit Scorer(const std::vector<StampedPose>& reference);

  /// Returns the reference pose at the estimate's time, if there is one.
  std::optional<Pose2> add(const StampedPose& estimate);

  /// Over the estimates from the `first` on, counted from 0; nothing if none of them was paired.
  std::optional<Errors> errors(std::size_t first = 0) const;

 private:
  struct Pair {
    StampedPose reference;
    double gap = 0.01;  ///< In seconds: the smallest so far.
    std::optional<std::size_t> estimate{};
    float error = 0, yaw_error = 0;
  };

  std::vector<Pair> pairs_;  ///< By time.
  std::size_t estimates_ = 0;
};

}  // namespace myriad
