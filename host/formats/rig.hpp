#pragma once
#include "myriad/formats/calibration.hpp"

namespace myriad {

/// Cameras in their file's unit, and what files of that format usually use.
struct Rig {
  std::vector<Camera> cameras{};
  std::vector<int> quarter_turns{};  ///< Clockwise, that make each camera's image upright.
  double metres_per_unit;
  Eigen::Vector3d up;
};

/// Checks that the cameras look at a common place, converts them to metres and finds the up axis.
Calibration settle_rig(Rig rig, const CalibrationHints& hints, const std::filesystem::path& file);

}  // namespace myriad
