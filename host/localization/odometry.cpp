#include "localization/odometry.hpp"

#include <cmath>
#include <utility>

#include "myriad/error.hpp"

namespace myriad {

bool Odometry::add(const StampedPose& odom_from_base) {
  // Real logs bunch their stamps, with up to 0.9 m or 1.5 rad between two scans; hence the allowance at no time.
  constexpr double stride = 1.5, top_speed = 5, twist = 1.75, top_turn_rate = 2;
  if (!is_finite(odom_from_base.pose)) throw InputError("the odometry pose is not finite; leave that scan out");
  const StampedPose last = std::exchange(last_, odom_from_base).value_or(odom_from_base);
  const double seconds = std::fmax(odom_from_base.time - last.time, 0);
  const Pose2 change = inverse(last.pose) * odom_from_base.pose;
  if (distance(change, {}) > stride + top_speed * seconds) return false;
  if (std::abs(change.yaw) > twist + top_turn_rate * seconds) return false;
  motion_ = motion_ * change;
  return true;
}

OdometryStep Odometry::step(const LocalizerSettings::Motion& noise) const {
  // Variances grow with the motion, not with its square, so that the rate of updates does not matter.
  const auto sd = [&](double per_metre, double per_radian) {
    return static_cast<float>(std::sqrt(square(per_metre) * driven() + square(per_radian) * turned()));
  };
  const float position_sd = sd(noise.position_per_metre, noise.position_per_radian);
  return {.change = {static_cast<float>(motion_.x), static_cast<float>(motion_.y), static_cast<float>(motion_.yaw)},
          .sd = {position_sd, position_sd, sd(noise.yaw_per_metre, noise.yaw_per_radian)},
          .wild_share = static_cast<float>(noise.wild_share),
          .wild_scale = static_cast<float>(noise.wild_scale),
          .reverse_share = static_cast<float>(noise.reverse_share)};
}

}  // namespace myriad
