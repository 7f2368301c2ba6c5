#pragma once
#include <Eigen/Core>
#include <filesystem>
#include <ostream>

#include "myriad/animation.hpp"

namespace myriad {

/// In the file's own unit and axes, which BVH does not state.
struct BvhClip {
  Animation animation;
  double frame_time = 0;
};

/// An End Site becomes a bone named after its joint, as in `Head_end`. Position channels replace a joint's offset, as
/// in Blender. Since bones keep their length, those below the first fork of the tree are averaged over the clip.
BvhClip read_bvh(const std::filesystem::path& file);

/// Writes an animation, given in metres in a world whose up axis is `up`, in centimetres with Y up. Every bone is a
/// named joint. Angles are continuous, and in the order Z X Y unless that would bring a joint near gimbal lock.
void write_bvh(std::ostream& out, const Animation& animation, double frame_time, const Eigen::Vector3d& up);

}  // namespace myriad
