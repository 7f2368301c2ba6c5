#include "body/track.hpp"

#include <algorithm>
#include <cmath>

namespace myriad::body {

Pose Track::predicted(const Anatomy& anatomy, double then) const {
  constexpr float persistence = 0.12F;  // For about so many seconds, a limb keeps on as it goes.
  const float coasted = persistence * (1 - std::exp(-std::abs(then - time) / persistence));
  const Fields fields = pose.fields + std::copysign(coasted, then - time) * velocity;
  return Pose{fields.max(anatomy.low).min(anatomy.high), pose.heading}.settled();
}

void Track::follow(Annealer& annealer, double now, int layers, bool keeps_cloud) {
  const Anatomy& anatomy = annealer.anatomy();
  // The numbers below hold for a frame at 60 Hz.
  const float elapsed = now - time, frames = std::clamp(60 * std::abs(elapsed), 0.5F, 8.0F);
  const bool is_new = velocity.isZero();  // Its speed is not known yet.
  const float reach = is_new ? std::min(3 * frames, 8.0F) : frames;
  const Fields at_rest = 0.012F * pose.size() * anatomy.is_position + 0.04F * anatomy.is_turn +
                         0.09F * anatomy.is_angle / anatomy.stiffness.max(1).sqrt();
  const Fields for_speed = (0.3F * velocity.abs() / 60).min(3 * at_rest);
  const float for_build = 0.006F + 0.03F / (1 + age / 15.0F);
  const Fields sd = reach * (at_rest + for_speed) + for_build * anatomy.is_proportion;

  const Pose start = predicted(anatomy, now);
  const Springs toward_prediction{start.fields, (sd > 0).select(1 / sd.square(), 0)};
  const Pose fitted = annealer.run({.start = start,
                                    .sd = sd,
                                    .springs = ease(anatomy, start) + toward_prediction,
                                    .layers = is_new && layers > 1 ? 2 * layers : layers,
                                    .focus = {.margin = 7 * std::sqrt(reach), .thinning = 4},
                                    .slack = 200 * reach * reach,
                                    .keeps_cloud = keeps_cloud});
  if (elapsed != 0) {
    const float renewal = is_new ? 0.8F : 1 - std::pow(0.5F, frames);
    velocity += renewal * (anatomy.is_posing() * difference(fitted, pose) / elapsed - velocity);
  }
  pose = fitted;
  time = now;
}

}  // namespace myriad::body
