#pragma once
#include <Eigen/Core>
#include <filesystem>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "myriad/camera.hpp"

namespace myriad {

/// What a calibration file does not say for sure. Whatever is left out is judged from the cameras.
struct CalibrationHints {
  std::optional<double> metres_per_unit{};
  std::optional<Eigen::Vector3d> up{};
};

struct Calibration {
  std::vector<Camera> cameras;  ///< In metres, in the file's order.
  Eigen::Vector3d up;           ///< One of the six axes.
  std::vector<std::string> warnings;
};

/// Reads a file of Pose2Sim, Anipose, Caliscope, EasyMocap (either of its two) or Panoptic.
Calibration read_calibration(const std::filesystem::path& file, const CalibrationHints& hints = {});

/// In Pose2Sim's form.
void write_calibration(std::ostream& out, std::span<const Camera> cameras);

}  // namespace myriad
