// The layouts of Pose2Sim, Anipose and Caliscope.
#include <fmt/core.h>
#include <toml++/toml.h>

#include <algorithm>
#include <cmath>

#include "formats/calibration_file.hpp"
#include "formats/files.hpp"

namespace myriad {
namespace {

toml::table parse(const std::filesystem::path& file) {
  try {
    return toml::parse(read_text_file(file, wanted_calibration, max_calibration_mebibytes));
  } catch (const toml::parse_error& error) {
    throw InputError({file, error.source().begin.line},
                     fmt::format("is not TOML ({}); give {}", error.description(), wanted_calibration));
  }
}

void flatten(const toml::node& node, std::vector<double>& numbers) {
  if (const toml::array* array = node.as_array()) {
    for (const toml::node& element : *array) flatten(element, numbers);
  } else {
    numbers.push_back(node.value_or(std::nan("")));
  }
}

CameraEntry to_entry(const std::string& title, const toml::table& table, const std::filesystem::path& file) {
  const auto field = [&](const char* key) {
    const toml::node* node = table.get(key);
    CameraField field{key, {file, (node != nullptr ? *node : table).source().begin.line}};
    // Caliscope has written "null" for what it has not calibrated.
    if (node != nullptr && node->value<std::string>() != "null") flatten(*node, field.numbers);
    return field;
  };
  const auto flag = [&](const char* key) {
    const auto value = table[key].value<bool>();
    if (!value && table.contains(key))
      throw InputError(field(key).place, fmt::format("{} must be true or false, without quotes", key));
    return value.value_or(false);
  };
  const auto number = table["name"].value_exact<std::int64_t>();
  return {number ? std::to_string(*number) : table["name"].value_or(title),
          field("size"),
          field("matrix"),
          field("distortions"),
          field("rotation"),
          field("translation"),
          flag("fisheye"),
          flag("ignore"),
          table["rotation_count"].value_or(0)};
}

bool is_camera(const toml::table& table) {
  constexpr std::array keys{"matrix", "distortions", "rotation", "translation", "cam_id", "port"};
  return std::any_of(keys.begin(), keys.end(), [&](const char* key) { return table.contains(key); });
}

}  // namespace

CalibrationFile read_toml_calibration(const std::filesystem::path& file) {
  const toml::table root = parse(file);
  const toml::table* nested = root["cameras"].as_table();
  CalibrationFile calibration;
  for (const auto& [key, node] : nested != nullptr ? *nested : root) {
    constexpr std::array others{"metadata", "capture_volume", "charuco", "checkerboard"};
    const toml::table* table = node.as_table();
    if (table == nullptr || !is_camera(*table) || std::count(others.begin(), others.end(), key.str()) > 0) continue;
    // Caliscope calls the video of [cameras.N] cam_N.
    calibration.cameras.push_back(to_entry((nested != nullptr ? "cam_" : "") + std::string(key.str()), *table, file));
  }
  // The library sorts tables by their titles.
  std::stable_sort(calibration.cameras.begin(), calibration.cameras.end(),
                   [](const auto& a, const auto& b) { return a.matrix.place.line < b.matrix.place.line; });
  return calibration;
}

}  // namespace myriad
