#pragma once
#include <string_view>
#include <vector>

#include "bags/bag.hpp"
#include "bags/pose3.hpp"
#include "myriad/scan.hpp"

namespace myriad {

enum class MessageKind : std::uint8_t { scan, odometry, tf, static_tf, other };

MessageKind kind_of(const Topic& topic);

// Frames' names point into the message, and have lost any leading slash.

struct ScanMessage {
  std::string_view frame;
  Scan scan;                 ///< In its own frame. It has no ranges if its angles make no sense.
  double sweep_seconds = 0;  ///< From the first beam to the last, as the driver states it.
};

struct Transform {
  double time = 0;
  std::string_view parent, child;
  Pose3 parent_from_child;
  bool is_valid = false;  ///< Whether its numbers are a pose.
};

/// Reads a LaserScan. Throws Malformed.
ScanMessage decode_scan(const BagMessage& message);

/// Reads an Odometry's pose, or all that a TFMessage holds. Throws Malformed.
std::vector<Transform> decode_transforms(const BagMessage& message);

}  // namespace myriad
