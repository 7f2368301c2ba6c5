#pragma once
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "myriad/occupancy_grid.hpp"
#include "myriad/pose_estimate.hpp"
#include "report/page.hpp"
#include "report/region.hpp"

namespace myriad {

/// Keeps a few clouds from the start of a run until it has settled, and shows them side by side.
class CloudStrip {
 public:
  explicit CloudStrip(const OccupancyGrid& map) : map_(map) {}

  /// Follows the run, scan by scan, to tell which clouds are worth keeping.
  void follow(const PoseEstimate& estimate);
  bool wants_cloud() const { return wants_cloud_; }

  void add(std::span<const Pose2> cloud, std::string caption);

  /// `known` is the part of the grid that a panel may show.
  std::vector<Figure> figures(const Region& known) const;

 private:
  struct Snapshot {
    std::vector<Point> points;
    std::string caption;
  };

  const OccupancyGrid& map_;
  std::vector<Snapshot> snapshots_;
  std::size_t updates_ = 0, updates_since_found_ = 0;
  bool wants_cloud_ = false;
};

}  // namespace myriad
