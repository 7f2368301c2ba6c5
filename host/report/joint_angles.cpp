#include "report/joint_angles.hpp"

#include <fmt/core.h>

#include <numbers>

namespace myriad {

std::vector<double> measure(const JointAngle& angle, std::string_view side, const Animation& animation) {
  std::vector<std::size_t> joints;
  for (const char* name : angle.joints) {
    auto joint = animation.find(fmt::format("{}_{}", side, name));
    if (!joint) joint = animation.find(name);
    if (!joint) return {};
    joints.push_back(*joint);
  }

  std::vector<double> degrees;
  degrees.reserve(animation.frames.size());
  for (const Posture& posture : animation.frames) {
    const std::vector<Eigen::Isometry3d> placed = animation.place(posture);
    const Eigen::Vector3d first = placed[joints[1]].translation() - placed[joints[0]].translation(),
                          second = placed[joints[3]].translation() - placed[joints[2]].translation();
    degrees.push_back(std::atan2(first.cross(second).norm(), first.dot(second)) * 180 / std::numbers::pi);
  }
  return degrees;
}

}  // namespace myriad
