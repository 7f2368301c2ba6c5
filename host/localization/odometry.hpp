#pragma once
#include <optional>

#include "myriad/localizer_settings.hpp"
#include "myriad/models/lidar_robot.hpp"
#include "myriad/pose.hpp"

namespace myriad {

/// Gathers the motion between the filter's steps.
class Odometry {
 public:
  /// Adds the motion since the last pose. Returns false, and adds nothing, if no robot could have made it: the
  /// odometer was reset. Throws InputError if the pose is not finite.
  bool add(const StampedPose& odom_from_base);

  /// The robot's pose now, in its frame at the last step.
  const Pose2& motion() const { return motion_; }
  double driven() const { return distance(motion_, {}); }
  double turned() const { return std::abs(motion_.yaw); }

  /// The motion with its noise, as the model takes it.
  OdometryStep step(const LocalizerSettings::Motion& noise) const;
  void restart() { motion_ = {}; }

 private:
  std::optional<StampedPose> last_;
  Pose2 motion_;
};

}  // namespace myriad
