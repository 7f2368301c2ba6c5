#pragma once
#include <vector>

#include "myriad/occupancy_grid.hpp"
#include "myriad/pose_estimate.hpp"
#include "report/page.hpp"
#include "report/region.hpp"

namespace myriad {

/// Keeps the few moments at which rival poses weighed most, one from each stretch of doubt, and shows them on the map.
class RivalStrip {
 public:
  explicit RivalStrip(const OccupancyGrid& map) : map_(map) {}

  /// Takes every scan, so many seconds into the run.
  void add(double seconds, const PoseEstimate& estimate);

  /// `known` is the part of the grid that a panel may show.
  std::vector<Figure> figures(const Region& known) const;

 private:
  struct Moment {
    double seconds;
    PoseEstimate estimate;
    double doubt;  ///< The weight of all its rivals.
  };

  const OccupancyGrid& map_;
  std::vector<Moment> moments_;
  bool is_last_open_ = false;  // Whether the last moment is of the stretch that is still going on.
};

}  // namespace myriad
