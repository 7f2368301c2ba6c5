#pragma once
#include <cstddef>
#include <span>
#include <vector>

#include "myriad/buffer.hpp"
#include "myriad/localizer_settings.hpp"
#include "myriad/models/lidar_robot.hpp"
#include "myriad/occupancy_grid.hpp"

namespace myriad {

/// Where a filter starts: about one of these poses, each as likely as the others. They are in the grid's frame.
struct Places {
  std::vector<PlanarPose<float>> poses;
  PlanarPose<float> sd{};
};

/// Throws InputError if the pose is off the map.
Places about_initial_pose(const OccupancyGrid& map, const LocalizerSettings& settings);

/// The free space, at any heading. Neighbours in the list are near on the map. Each pose stands for a square that is
/// twice `sd.x` wide.
Places free_space(const OccupancyGrid& map);

/// The model that starts from some places, with the memory that it points into.
class StartBuffer {
 public:
  StartBuffer(const Device& device, std::span<const PlanarPose<float>> poses, PlanarPose<float> sd);
  StartBuffer(const Device& device, const Places& places) : StartBuffer(device, places.poses, places.sd) {}

  LidarRobot model() const { return {x_.span(), y_.span(), yaw_.span(), sd_}; }

 private:
  Buffer<float> x_, y_, yaw_;
  PlanarPose<float> sd_;
};

}  // namespace myriad
