#pragma once
#include <cstddef>
#include <limits>
#include <vector>

#include "myriad/pose.hpp"

namespace myriad {

/// One sweep of a planar lidar, in metres, radians and seconds.
struct Scan {
  double time = 0;
  Pose2 base_from_laser;       ///< The mount.
  double angle_min = 0;        ///< The first beam's bearing, counter-clockwise from the laser's +x.
  double angle_increment = 0;  ///< Negative for a clockwise sweep.
  float range_min = 0;
  float range_max = std::numeric_limits<float>::infinity();
  std::vector<float> ranges;
  /// The base's pose at the last beam, in its frame at `time`. Beams in between are placed in proportion.
  Pose2 sweep{};
  int lidar = 0;  ///< Tells a robot's lidars apart.

  double bearing(std::size_t beam) const { return angle_min + static_cast<double>(beam) * angle_increment; }

  /// Whether a reading is a distance. Drivers send 0, NaN, infinity or `range_max` and more for "no return".
  bool is_return(float range) const { return range > 0 && range >= range_min && range < range_max; }
};

/// A scan with the odometry at its time: what a log holds, and what a localizer takes.
struct LogEntry {
  Scan scan;
  Pose2 odom_from_base;
};

}  // namespace myriad
