#pragma once
#include <deque>

#include "myriad/pose_estimate.hpp"
#include "report/point.hpp"

namespace myriad {

/// What the report keeps of a run, in few bytes a scan. Seconds count from the first scan, metres are in the grid's
/// frame, and angles are in degrees.
struct LocalizationHistory {
  struct Spot {
    Spot(Point point) : x(point.x), y(point.y) {}
    operator Point() const { return {x, y}; }
    float x, y;
  };
  struct Step {
    float time;
    Spot estimate, odometry;  ///< Odometry is a gap until it has a tracking pose to start from.
    float position_sd, heading_sd, particles, ess, milliseconds, fit, through_walls;
    Status status;
    bool updated, relocated;

    bool is_tracking() const { return status == Status::tracking; }
  };

  std::deque<Step> steps;
};

/// A reference pose and the error there, in the same units.
struct Comparison {
  float time;
  LocalizationHistory::Spot reference;
  float position_error, heading_error;
};

}  // namespace myriad
