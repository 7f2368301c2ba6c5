#pragma once
#include <cmath>
#include <numbers>

namespace myriad {

/// A frame's place in another, in metres and radians. Names say which: `map_from_base * base_from_laser`.
struct Pose2 {
  double x = 0, y = 0, yaw = 0;
};

/// The same direction, within half a turn of zero.
inline double wrapped(double angle) { return std::remainder(angle, 2 * std::numbers::pi); }

inline Pose2 operator*(const Pose2& a, const Pose2& b) {
  const double c = std::cos(a.yaw), s = std::sin(a.yaw);
  return {a.x + c * b.x - s * b.y, a.y + s * b.x + c * b.y, wrapped(a.yaw + b.yaw)};
}

inline Pose2 inverse(const Pose2& pose) { return Pose2{0, 0, -pose.yaw} * Pose2{-pose.x, -pose.y, 0}; }

inline double distance(const Pose2& a, const Pose2& b) { return std::hypot(a.x - b.x, a.y - b.y); }

inline bool is_finite(const Pose2& pose) { return std::isfinite(pose.x + pose.y + pose.yaw); }

/// A pose at a time in seconds.
struct StampedPose {
  double time = 0;
  Pose2 pose;
};

}  // namespace myriad
