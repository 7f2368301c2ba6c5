#pragma once
#include <filesystem>
#include <string>
#include <vector>

#include "myriad/occupancy_grid.hpp"

namespace myriad {

struct RosMap {
  OccupancyGrid grid;
  std::vector<std::string> warnings;  ///< What was read as written, but may not be what its author meant.
};

/// Reads a map_server map: a YAML file and the image that it names. Throws InputError.
RosMap read_ros_map(const std::filesystem::path& yaml);

/// Writes the YAML file, and a PGM image of the same stem beside it.
void write_ros_map(const std::filesystem::path& yaml, const OccupancyGrid& grid);

}  // namespace myriad
