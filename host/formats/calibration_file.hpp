#pragma once
#include <Eigen/Core>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "myriad/error.hpp"

namespace myriad {

inline constexpr std::string_view wanted_calibration =
    "a calibration of Pose2Sim, Anipose or Caliscope (.toml), EasyMocap (intri.yml or extri.yml) or Panoptic (.json)";
inline constexpr std::size_t max_calibration_mebibytes = 4;

/// A key's numbers, row after row. There are none if the key is absent, and whatever is no number is NaN.
struct CameraField {
  std::string key;
  Place place;
  std::vector<double> numbers{};
};

/// A camera as a file gives it, unchecked.
struct CameraEntry {
  std::string name;
  CameraField size, matrix, distortion, rotation, translation;
  bool fisheye = false;
  bool ignored = false;
  int quarter_turns = 0;  ///< Clockwise, that make its image upright. They change none of the numbers above.
};

/// A file's cameras, and the conventions of its format.
struct CalibrationFile {
  std::vector<CameraEntry> cameras;
  double metres_per_unit = 1;
  Eigen::Vector3d up = Eigen::Vector3d::UnitZ();
};

CalibrationFile read_toml_calibration(const std::filesystem::path& file);
CalibrationFile read_easymocap_calibration(const std::filesystem::path& file);
CalibrationFile read_panoptic_calibration(const std::filesystem::path& file);

}  // namespace myriad
