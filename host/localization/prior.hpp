#pragma once
#include <cstddef>

#include "myriad/buffer.hpp"
#include "myriad/localizer_settings.hpp"
#include "myriad/models/lidar_robot.hpp"
#include "myriad/occupancy_grid.hpp"

namespace myriad {

/// The belief before the first scan: about the initial pose, or anywhere in free space.
struct Prior {
  /// Throws MapError if the pose is off the map, or if there is neither a pose nor a free cell.
  Prior(const OccupancyGrid& map, const LocalizerSettings& settings, const Device& device);

  Buffer<float> x, y;  ///< The places that `model` points to.
  LidarRobot model{};
  std::size_t particles = 0;
};

}  // namespace myriad
