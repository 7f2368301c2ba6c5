#pragma once
#include <cstddef>
#include <optional>
#include <vector>

#include "myriad/pose.hpp"

namespace myriad {

/// Position errors in metres, and the heading's in radians.
struct Errors {
  std::size_t poses = 0;
  double median = 0, rmse = 0, max = 0, yaw_rmse = 0;
};

/// A reference pose, and how far from it its estimate was.
struct Match {
  std::size_t estimate = 0;  ///< Counted from 0.
  Pose2 reference{};
  float error = 0, yaw_error = 0;
};

/// Scores estimates against a reference trajectory. As in evo, each reference pose is paired with the estimate that is
/// nearest in time, if that is within 0.01 s.
class Scorer {
 public:
  explicit Scorer(const std::vector<StampedPose>& reference);

  /// Returns the reference pose that it is paired with for now: a later estimate may be nearer in time.
  std::optional<Pose2> add(const StampedPose& estimate);

  /// In the order of the estimates.
  std::vector<Match> matches() const;

  /// Over the estimates from the `first` on, counted from 0; nothing if none of them was paired.
  std::optional<Errors> errors(std::size_t first = 0) const;

 private:
  static constexpr double max_gap = 0.01;

  struct Pair {
    double time;
    Match match;
    double gap = max_gap;  ///< The smallest so far.
  };

  std::vector<Pair> pairs_;  ///< By time.
  std::size_t estimates_ = 0;
};

}  // namespace myriad
