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

BvhClip read_bvh(const std::filesystem::path& file);

/// Writes an animation, given in metres in a world whose up axis is `up`, with Y up.
void write_bvh(std::ostream& out, const Animation& animation, double frame_time, const Eigen::Vector3d& up);

}  // namespace myriad
