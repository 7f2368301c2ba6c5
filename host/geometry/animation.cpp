#include "myriad/animation.hpp"

#include <algorithm>

namespace myriad {

std::optional<std::size_t> Animation::find(std::string_view name) const {
  const auto found = std::ranges::find(bones, name, &Bone::name);
  if (found == bones.end()) return std::nullopt;
  return found - bones.begin();
}

std::vector<Eigen::Isometry3d> Animation::place(const Posture& posture) const {
  std::vector<Eigen::Isometry3d> world_from_joint;
  world_from_joint.reserve(bones.size());
  for (const Bone& bone : bones) {
    const bool is_root = bone.parent < 0;
    const Eigen::Isometry3d local =
        Eigen::Translation3d(is_root ? posture.root : bone.offset) * posture.rotations[world_from_joint.size()];
    world_from_joint.push_back(is_root ? local : world_from_joint[bone.parent] * local);
  }
  return world_from_joint;
}

}  // namespace myriad
