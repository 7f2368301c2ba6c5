#pragma once
#include <cstdint>
#include <vector>

#include "myriad/occupancy_grid.hpp"

namespace myriad {

struct Building {
  OccupancyGrid grid;
  std::vector<Pose2> tour;  ///< A closed, collision-free loop in the map's frame, with a pose every `scan_period`.
};

/// An office floor of about 40 x 25 m in 5 cm cells: four rows of rooms along a ring of corridors, and a pillared hall.
/// Many rooms look alike, so that a global search has rivals. The tour starts in one of them.
Building generate_building(std::uint64_t seed);

}  // namespace myriad
