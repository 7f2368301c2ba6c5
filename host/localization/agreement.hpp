// What the host makes of a scan from a single pose, by casting its beams through the map.
#pragma once
#include "localization/beam_ends.hpp"
#include "myriad/models/lidar/sight_lines.hpp"

namespace myriad {

/// How a scan lies on the map, as shares of its returns. The rest end short of any wall: they may have met a person or
/// a moved cupboard, and say nothing. A beam that crosses a mapped wall has no such excuse.
struct Agreement {
  double on_walls = 0, through_walls = 0;

  double score() const { return on_walls - through_walls; }
};

/// How far the beams that end on walls miss them, across those walls. Variances are in square metres.
struct Misfit {
  double shared = 0;     ///< What neighbouring beams have in common, as on a wall mapped askew. It may be negative.
  double own = 0;        ///< What is left of each beam's own noise, once it is averaged over the scan.
  Vec2<double> shift{};  ///< How far the pose would move, were all walls a unit nearer.
  double opposed = 0;    ///< How many beams could not follow that move, as they meet opposite walls.
  double misses = 0;     ///< The sum of how far all overshoot, in metres.
  double cell = 0;       ///< The map's resolution.
};

/// A lidar on a robot at some pose in the grid's frame. `gaps` must be in the host's memory.
class Viewpoint {
 public:
  Viewpoint(const WallGaps& gaps, const Pose2& grid_from_base, const Pose2& mount);

  /// There must be an end.
  Agreement agreement(const BeamEnds& ends) const;

  /// Leaves out the beams that end well short of a wall, given how far off the pose may be. They could only pull it
  /// toward some wall that they have not met.
  BeamEnds without_clutter(const BeamEnds& ends, float position_sd, float yaw_sd) const;

  Misfit misfit(const BeamEnds& ends) const;

 private:
  SightLine line_to(Vec2<float> end) const;
  Vec2<float> point_on(const SightLine& line, float length) const;
  float gap_at(const SightLine& line, float length) const;
  bool meets_wall(Vec2<float> along, float reach, float aside = 0) const;

  WallGaps gaps_;
  Vec2<float> mount_, from_, facing_;
  float near_;  ///< An end so close to a wall is on it.
};

}  // namespace myriad
