#pragma once
#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>

#include "myriad/pose.hpp"

namespace myriad {

/// A frame's place in another, in space.
struct Pose3 {
  Eigen::Vector3d position = Eigen::Vector3d::Zero();
  Eigen::Quaterniond rotation = Eigen::Quaterniond::Identity();
};

inline Pose3 operator*(const Pose3& a, const Pose3& b) {
  return {a.position + a.rotation * b.position, a.rotation * b.rotation};
}

inline Pose3 inverse(const Pose3& pose) {
  return {pose.rotation.conjugate() * -pose.position, pose.rotation.conjugate()};
}

/// A `share` of the way from one pose to another, as tf interpolates. It may lie outside 0 to 1.
inline Pose3 between(const Pose3& a, const Pose3& b, double share) {
  return {a.position + share * (b.position - a.position), a.rotation.slerp(share, b.rotation).normalized()};
}

/// The larger of the shift in metres and the turn in radians.
inline double gap(const Pose3& a, const Pose3& b) {
  return std::max((a.position - b.position).norm(), a.rotation.angularDistance(b.rotation));
}

inline Pose3 lifted(const Pose2& pose) {
  return {{pose.x, pose.y, 0}, {std::cos(pose.yaw / 2), 0, 0, std::sin(pose.yaw / 2)}};
}

/// As seen from above: the yaw is the bearing of the frame's +x.
inline Pose2 projected(const Pose3& pose) {
  const Eigen::Vector3d forward = pose.rotation * Eigen::Vector3d::UnitX();
  return {pose.position.x(), pose.position.y(), std::atan2(forward.y(), forward.x())};
}

/// The upward part of the frame's +z: 1 when it is level, -1 when it is upside down.
inline double uprightness(const Pose3& pose) { return (pose.rotation * Eigen::Vector3d::UnitZ()).z(); }

/// How far the frame's xy plane is from level, whichever way up it is.
inline double tilt_degrees(const Pose3& pose) {
  return std::acos(std::min(std::abs(uprightness(pose)), 1.0)) * 180 / std::numbers::pi;
}

}  // namespace myriad
