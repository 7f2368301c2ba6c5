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
  const float elapsed = now - time, frames = std::clamp(60 * std::abs(elapsed), 0.5F, 8.0F);
  const Pose start = predicted(anatomy, now);
  const Fields usual = 0.012F * pose.size() * anatomy.is_position + 0.04F * anatomy.is_turn +
                       0.09F * anatomy.is_angle / anatomy.stiffness.max(1).sqrt();
  const Fields sd = frames * (usual + (0.3F / 60 * velocity.abs()).min(3 * usual)) +
                    anatomy.is_proportion * (0.03F / (1 + age / 15.0F) + 0.006F);
  const Springs steady{start.fields, (sd > 0).select(1.0F / sd.square(), 0)};
  const Pose fitted = annealer.run({.start = start,
                                    .sd = sd,
                                    .springs = ease(anatomy, start) + steady,
                                    .layers = layers,
                                    .focus = {.margin = 7.0F * std::sqrt(frames), .thinning = 4},
                                    .slack = 300.0F * frames * frames,
                                    .keeps_cloud = keeps_cloud});
  if (elapsed != 0) {
    const float renewal = 1 - std::pow(1 - 0.5F, frames);
    velocity += renewal * (anatomy.is_posing() * difference(fitted, pose) / elapsed - velocity);
  }
  pose = fitted;
  time = now;
}

}  // namespace myriad::body
