#pragma once
#include <cstddef>
#include <deque>
#include <utility>
#include <vector>

#include "localization/belief.hpp"

namespace myriad {

/// Holds scans back until a belief has taken some more steps, and then gives their poses with that hindsight.
class PathSmoother {
 public:
  void add(double time, const Belief& belief, const Milestone& now) {
    waiting_.push_back({time, belief.steps(), belief.motion(now)});
  }

  /// Settles the scans that are at least `lag` steps old. The belief must be the one that they were added with.
  void settle(const Belief& belief, std::size_t lag) {
    while (!waiting_.empty() && waiting_.front().step + lag <= belief.steps()) {
      const std::size_t step = waiting_.front().step;
      const Pose2 pose = belief.smoothed(belief.steps() - step);
      for (; !waiting_.empty() && waiting_.front().step == step; waiting_.pop_front())
        settled_.push_back({waiting_.front().time, pose * waiting_.front().motion});
    }
  }

  std::vector<StampedPose> take() { return std::exchange(settled_, {}); }

 private:
  struct Waiting {
    double time;
    std::size_t step;
    Pose2 motion;  ///< Since that step.
  };

  std::deque<Waiting> waiting_;
  std::vector<StampedPose> settled_;
};

}  // namespace myriad
