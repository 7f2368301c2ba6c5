#pragma once
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "myriad/animation.hpp"
#include "myriad/formats/joints.hpp"

namespace myriad {

/// Distances from a reference in metres, over shoulders, elbows, wrists, hips, knees and ankles, with no alignment.
struct JointErrors {
  std::vector<double> frames;                          ///< The mean over joints; NaN where the reference has none.
  std::vector<std::pair<std::string, double>> joints;  ///< The mean over frames, of each joint that was scored.
  double mean = 0;
  double longest_limb_loss = 0;  ///< The most seconds that any one joint stays over 0.2 m off.
};

/// Scores each frame against the reference's nearest row, if that is within half of the reference's frame time.
/// Throws an InputError, with no place, if no joint or no time matches.
JointErrors joint_errors(const Animation& animation, std::span<const double> times, const JointTable& reference);

}  // namespace myriad
