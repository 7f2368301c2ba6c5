#pragma once
#include <Eigen/Geometry>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace myriad {

struct Bone {
  std::string name;        ///< Of the joint at which it ends.
  int parent = -1;         ///< An earlier bone, or -1 for the first.
  Eigen::Vector3d offset;  ///< From the parent's joint, in the parent's frame.
};

struct Posture {
  Eigen::Vector3d root;                       ///< Where the first joint is.
  std::vector<Eigen::Quaterniond> rotations;  ///< Of each joint in its parent's frame; of the first, in the world.
};

/// A tree of bones of constant length, and how it moves.
struct Animation {
  std::vector<Bone> bones;
  std::vector<Posture> frames;

  std::optional<std::size_t> find(std::string_view name) const;

  /// Each joint's frame in the world.
  std::vector<Eigen::Isometry3d> place(const Posture& posture) const;
};

}  // namespace myriad
