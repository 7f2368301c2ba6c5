#pragma once
#include "myriad/formats/calibration.hpp"

namespace myriad {

/// What a format's files usually use.
struct RigConvention {
  double metres_per_unit;
  Eigen::Vector3d up;
};

/// Checks that cameras in their file's unit look at a common place, converts them to metres and finds the up axis.
Calibration settle_rig(std::vector<Camera> cameras, const RigConvention& convention, const CalibrationHints& hints,
                       const std::filesystem::path& file);

}  // namespace myriad
