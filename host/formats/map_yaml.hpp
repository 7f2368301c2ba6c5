#pragma once
#include <filesystem>

#include "myriad/pose.hpp"

namespace myriad {

enum class MapMode { trinary, scale, raw };

/// What a map_server YAML file says, under its own names.
struct MapYaml {
  std::filesystem::path image;  ///< As written: relative to the YAML file, or absolute.
  double resolution = 0;
  Pose2 origin;
  bool negate = false;
  double occupied_thresh = 0, free_thresh = 0;
  MapMode mode = MapMode::trinary;
};

/// Throws InputError if a key is missing or its value is out of range.
MapYaml read_map_yaml(const std::filesystem::path& file);

}  // namespace myriad
