#include "capture/resample.hpp"

#include <algorithm>
#include <cmath>

namespace myriad {
namespace {

Posture between(Posture from, const Posture& to, double share) {
  from.root += share * (to.root - from.root);
  for (std::size_t i = 0; i < from.rotations.size(); ++i)
    from.rotations[i] = from.rotations[i].slerp(share, to.rotations[i]);
  return from;
}

}  // namespace

BodyMotion resampled(const BodyMotion& motion, double fps) {
  const std::vector<double>& times = motion.times;
  BodyMotion even{{motion.animation.bones, {}}, {}, {}, {}, motion.height, motion.warnings};
  std::size_t after = 0;
  for (std::int64_t frame = 0; frame <= std::llround(times.back() * fps); ++frame) {
    const double time = frame / fps;
    while (after + 1 < times.size() && times[after] < time) ++after;
    const std::size_t before = after > 0 ? after - 1 : 0;
    const double share = after > 0 ? std::min(1.0, (time - times[before]) / (times[after] - times[before])) : 0;
    const std::size_t nearest = share < 0.5 ? before : after;
    even.animation.frames.push_back(between(motion.animation.frames[before], motion.animation.frames[after], share));
    even.times.push_back(time);
    even.statuses.push_back(std::abs(times[nearest] - time) > 0.25 ? Status::lost : motion.statuses[nearest]);
    even.agreement.push_back(motion.agreement[nearest]);
  }
  return even;
}

}  // namespace myriad
