#pragma once
#include "myriad/formats/log.hpp"
#include "settings/settings.hpp"

namespace myriad {

inline void declare(Settings& settings, BagSettings& bag) {
  settings.add("bag.scan_topics", bag.scan_topics, "The LaserScan topics to use, separated by commas. Empty: all.");
  settings.add("bag.odom_topic", bag.odom_topic, "An Odometry topic to use in place of tf. Empty: found by itself.");
  settings.add("bag.odom_frame", bag.odom_frame, "The frame that the odometry moves in. Empty: found by itself.");
  settings.add("bag.base_frame", bag.base_frame, "The robot's frame, whose pose is estimated. Empty: found by itself.");
  settings.add("bag.mount", bag.mount, "The lidar's pose on the base, for a scan frame that tf does not place.");
}

}  // namespace myriad
