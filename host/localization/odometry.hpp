#pragma once
#include <optional>

#include "myriad/localizer_settings.hpp"
#include "myriad/models/lidar_robot.hpp"
#include "myriad/pose.hpp"

namespace myriad {

inline PlanarPose<float> narrowed(const Pose2& pose) {
  return {static_cast<float>(pose.x), static_cast<float>(pose.y), static_cast<float>(pose.yaw)};
}

/// Turns an error in radians into one in metres.
inline constexpr float typical_range = 4;

/// Metres driven plus radians turned: either shows the lidar about as much that is new.
inline double travel(const Pose2& motion) { return distance(motion, {}) + std::abs(motion.yaw); }

/// A motion with its noise, as the model takes it.
OdometryStep noisy_step(const Pose2& motion, const LocalizerSettings::Motion& noise);

/// A point of a journey, by the robot's own reckoning.
struct Milestone {
  Pose2 pose;
  double seconds = 0, travelled = 0;  ///< Since the start. Neither ever falls.

  /// The robot's pose here, in its frame at an earlier one.
  Pose2 since(const Milestone& earlier) const { return inverse(earlier.pose) * pose; }
};

/// Odometry without its resets, and time without its steps back.
class Odometry {
 public:
  /// Adds the motion since the last pose. Returns false, and adds nothing, if no robot could have made it: the
  /// odometer was reset. Throws InputError if the pose is not finite.
  bool add(const StampedPose& odom_from_base);

  const Milestone& now() const { return now_; }

 private:
  std::optional<StampedPose> last_;
  Milestone now_;
};

}  // namespace myriad
