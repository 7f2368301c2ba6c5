#pragma once
#include <vector>

#include "myriad/pose.hpp"

namespace myriad {

constexpr double scan_period = 0.1;  ///< Seconds between the poses of a tour.

/// A closed loop past the waypoints, whose headings are ignored: at 1 m/s, slower in turns, and always facing forward.
/// A turn begins 1.5 m before its waypoint.
std::vector<Pose2> smooth_tour(const std::vector<Pose2>& waypoints);

}  // namespace myriad
