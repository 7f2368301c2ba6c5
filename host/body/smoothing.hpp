#pragma once
#include <vector>

#include "body/anatomy.hpp"
#include "myriad/body_motion.hpp"

namespace myriad::body {

struct Frame {
  double time;
  Status status;
  Pose pose;  ///< Of no account where the body was lost.
  Agreement agreement;
};

/// The proportions of a recording, in a pose at rest. Later frames count for more, as more had been seen by then.
Pose mean_build(const Anatomy& anatomy, const std::vector<Frame>& frames);

/// Bridges the lost frames, smooths the path of each node, and fits one build to those paths. Some frame must not be
/// lost.
BodyMotion smoothed(const Anatomy& anatomy, std::vector<Frame> frames, const Pose& build);

}  // namespace myriad::body
