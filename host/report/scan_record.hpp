#pragma once
#include <optional>

#include "myriad/pose_estimate.hpp"

namespace myriad {

/// What the report and the video are told about each scan.
struct ScanRecord {
  double time = 0;  ///< The log's own stamp, in seconds. It may step back.
  PoseEstimate estimate{};
  Pose2 odom_from_base{};
  double milliseconds = 0;           ///< Spent on this scan.
  std::optional<Pose2> reference{};  ///< For the video: of the base, in the map's frame.
};

}  // namespace myriad
