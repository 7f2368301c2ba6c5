#pragma once
#include <vector>

#include "body/annealer.hpp"
#include "body/smoothing.hpp"

namespace myriad::body {

/// The first seconds' observations. Those frames were fitted before the body's build and its front were known,
/// so they are followed again, backward.
class Opening {
 public:
  /// Takes the frame that is about to be added to `frames`, while the opening lasts.
  void add(const std::vector<Frame>& frames, double time, const Observations& seen);

  void refit(Annealer& annealer, int layers, const Pose& build, std::vector<Frame>& frames) const;

 private:
  std::size_t first_ = 0;
  std::vector<Observations> seen_;
};

}  // namespace myriad::body
