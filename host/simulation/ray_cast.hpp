#pragma once
#include <numbers>

#include "myriad/occupancy_grid.hpp"
#include "myriad/scan.hpp"

namespace myriad {

/// The distance along the +x of a finite pose to the first surface, or infinity if there is none within `range_max`.
/// Only occupied cells stop a ray.
///
/// A mapper marks the cell that a surface lies in, so on average a surface runs through the centres of occupied cells.
/// The ray therefore ends in the middle of its path through the first layer of them. That is the centre line of a row
/// or a column at any angle of incidence; the middle of the first cell alone would fall short at a slant.
double cast_ray(const OccupancyGrid& grid, const Pose2& map_from_ray, double range_max);

/// A planar lidar. Its beams are `field_of_view / beams` apart, the first at minus half the field of view.
struct Lidar {
  int beams = 360;
  double field_of_view = 2 * std::numbers::pi;
  double range_max = 12;
  Pose2 base_from_laser{};
};

/// The scan of a noise-free lidar on a robot, at time 0. No return reads as infinity.
Scan cast_scan(const OccupancyGrid& grid, const Pose2& map_from_base, const Lidar& lidar = {});

}  // namespace myriad
