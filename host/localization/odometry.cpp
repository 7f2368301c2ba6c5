#include "localization/odometry.hpp"

#include <cmath>
#include <utility>

#include "myriad/error.hpp"

namespace myriad {

OdometryStep noisy_step(const Pose2& motion, const LocalizerSettings::Motion& noise) {
  const bool is_omni = noise.wheels == Wheels::omnidirectional;
  // Halfway through a turn, a wheel that rolls straight points along the chord.
  const Pose2 chord = Pose2{0, 0, -motion.yaw / 2} * motion;
  const double driven = std::hypot(chord.x, chord.y * (is_omni ? square(noise.sideways_slip) : 1));
  // Variances grow with the motion, not with its square, so that the rate of updates does not matter.
  const auto sd = [&](double per_metre, double per_radian) {
    return std::sqrt(square(per_metre) * driven + square(per_radian) * std::abs(motion.yaw));
  };
  const double position_sd = sd(noise.position_per_metre, noise.position_per_radian);
  return {.change = narrowed(motion),
          .sd = narrowed({position_sd, position_sd, sd(noise.yaw_per_metre, noise.yaw_per_radian)}),
          .wild_share = static_cast<float>(noise.wild_share),
          .wild_scale = static_cast<float>(noise.wild_scale),
          .reverse_share = is_omni ? 0 : static_cast<float>(noise.reverse_share)};
}

bool Odometry::add(const StampedPose& odom_from_base) {
  // Real logs bunch their stamps, with up to 0.9 m or 1.5 rad between two scans; hence the allowance at no time.
  constexpr double stride = 1.5, top_speed = 5, twist = 1.75, top_turn_rate = 2;
  if (!is_finite(odom_from_base.pose)) throw InputError("the odometry pose is not finite; leave that scan out");
  const StampedPose last = std::exchange(last_, odom_from_base).value_or(odom_from_base);
  const double seconds = std::fmax(odom_from_base.time - last.time, 0);
  now_.seconds += std::fmin(seconds, 60);
  const Pose2 change = inverse(last.pose) * odom_from_base.pose;
  if (distance(change, {}) > stride + top_speed * seconds) return false;
  if (std::abs(change.yaw) > twist + top_turn_rate * seconds) return false;
  now_.pose = now_.pose * change;
  now_.travelled += travel(change);
  return true;
}

}  // namespace myriad
