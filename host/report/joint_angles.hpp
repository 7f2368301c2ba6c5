#pragma once
#include <array>
#include <string_view>
#include <vector>

#include "myriad/animation.hpp"

namespace myriad {

/// The angle between two lines, each from one joint to another. A name is that of the joint on the side in question,
/// or else of one in the middle.
struct JointAngle {
  const char* title;
  std::array<const char*, 4> joints;
  const char* definition;
};

inline constexpr std::array<JointAngle, 4> joint_angles{{
    {"Knees", {"hip", "knee", "knee", "ankle"}, "Between the thigh (hip to knee) and the shank (knee to ankle)."},
    {"Hips", {"neck", "pelvis", "hip", "knee"}, "Between the trunk (neck to pelvis) and the thigh."},
    {"Elbows",
     {"shoulder", "elbow", "elbow", "wrist"},
     "Between the upper arm (shoulder to elbow) and the forearm (elbow to wrist)."},
    {"Shoulders", {"neck", "pelvis", "shoulder", "elbow"}, "Between the trunk and the upper arm."},
}};

/// Degrees in each frame, on the side "left" or "right". Empty if the skeleton lacks one of the joints.
std::vector<double> measure(const JointAngle& angle, std::string_view side, const Animation& animation);

}  // namespace myriad
