#pragma once
#include <numbers>
#include <string>
#include <vector>

#include "myriad/body_motion.hpp"
#include "myriad/camera.hpp"

namespace myriad::test {

/// Level cameras with barrel distortion, 3 m from the y axis, which is up. They take the sizes in turn.
inline std::vector<Camera> ring(int count, const std::vector<std::array<int, 2>>& sizes = {{160, 120}}) {
  std::vector<Camera> cameras;
  for (int i = 0; i < count; ++i) {
    const auto [width, height] = sizes[i % sizes.size()];
    Camera camera{"cam" + std::to_string(i), width, height};
    const double focal = std::min(width, height);
    camera.matrix << focal, 0, width / 2.0, 0, focal, height / 2.0, 0, 0, 1;
    camera.distortion = {-0.3};
    camera.camera_from_world = Eigen::Translation3d(0, 0.5, 3) *
                               Eigen::AngleAxisd(std::numbers::pi, Eigen::Vector3d::UnitX()) *
                               Eigen::AngleAxisd(2 * std::numbers::pi * i / count, Eigen::Vector3d::UnitY());
    cameras.push_back(camera);
  }
  return cameras;
}

/// A trunk and two legs, standing still at 50 Hz before two cameras.
inline BodyMotion standing(std::size_t frames) {
  BodyMotion motion;
  motion.animation.bones = {{"pelvis", -1, {0, 0, 0}},       {"neck", 0, {0, 0.5, 0}},
                            {"left_hip", 0, {0.1, 0, 0}},    {"left_knee", 2, {0, -0.45, 0}},
                            {"left_ankle", 3, {0, -0.4, 0}}, {"right_hip", 0, {-0.1, 0, 0}},
                            {"right_knee", 5, {0, -0.45, 0}}};
  motion.animation.frames.assign(frames, {{0, 0.9, 0}, std::vector(7, Eigen::Quaterniond::Identity())});
  for (std::size_t i = 0; i < frames; ++i) motion.times.push_back(static_cast<double>(i) / 50);
  motion.statuses.assign(frames, Status::tracking);
  motion.agreement.assign(frames, {0.9F, 0.5F});
  return motion;
}

}  // namespace myriad::test
