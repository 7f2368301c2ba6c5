#include <cmath>
#include <nlohmann/json.hpp>

#include "formats/calibration_file.hpp"
#include "formats/json_file.hpp"

namespace myriad {
namespace {

CameraField to_field(const nlohmann::json& camera, const char* key, const std::filesystem::path& file) {
  CameraField field{key, {file}};
  if (!camera.contains(key)) return field;
  for (const nlohmann::json& row : camera[key]) {
    // A lone value iterates as a row of one.
    for (const nlohmann::json& value : row)
      field.numbers.push_back(value.is_number() ? value.get<double>() : std::nan(""));
    if (row.is_null()) field.numbers.push_back(std::nan(""));
  }
  return field;
}

}  // namespace

CalibrationFile read_panoptic_calibration(const std::filesystem::path& file) {
  const nlohmann::json root = read_json_with_nan(file, wanted_calibration);
  CalibrationFile calibration{{}, 0.01, {0, -1, 0}};
  if (!root.contains("cameras")) return calibration;
  for (const nlohmann::json& camera : root["cameras"]) {
    const auto field = [&](const char* key) { return to_field(camera, key, file); };
    const bool named = camera.contains("name") && camera["name"].is_string();
    calibration.cameras.push_back({named ? camera["name"].get<std::string>() : "", field("resolution"), field("K"),
                                   field("distCoef"), field("R"), field("t")});
  }
  return calibration;
}

}  // namespace myriad
