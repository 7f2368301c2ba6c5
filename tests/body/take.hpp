#pragma once
#include <algorithm>
#include <functional>

#include "geometry/joint_error.hpp"
#include "myriad/body_tracker.hpp"
#include "simulation/studio.hpp"

namespace myriad::test {

/// What a tracker made of a recording.
struct Result {
  BodyMotion motion;
  JointErrors errors;

  long count(Status status) const { return std::ranges::count(motion.statuses, status); }
  double worst_frame() const { return std::ranges::max(errors.frames); }
};

/// A simulated recording, whose views a test may spoil.
class Take {
 public:
  using Spoil = std::function<void(std::size_t frame, std::vector<View>& views)>;

  explicit Take(const StudioSettings& settings, const BvhClip& clip = handstand_clip())
      : simulation(clip, settings), studio{simulation.cameras(), simulation.backgrounds()} {}

  Result track(const BodyTrackerSettings& settings = {}, const Spoil& spoil = {}) const {
    BodyTracker tracker(studio, settings);
    for (std::size_t frame = 0; frame < simulation.frames(); ++frame) {
      std::vector<View> views = simulation.views(frame);
      if (spoil) spoil(frame, views);
      tracker.update(simulation.time(frame), views);
    }
    const BodyMotion motion = tracker.motion();
    return {motion, joint_errors(motion.animation, motion.times, simulation.reference())};
  }

  StudioSimulation simulation;
  Studio studio;
};

}  // namespace myriad::test
