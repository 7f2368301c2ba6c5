#pragma once
#include <opencv2/core/mat.hpp>

#include "myriad/buffer.hpp"
#include "myriad/models/lidar/wall_gaps.hpp"
#include "myriad/models/lidar_robot.hpp"
#include "myriad/occupancy_grid.hpp"

namespace myriad {

/// A likelihood field with the memory that it points into.
struct FieldBuffer {
  TableBuffer costs;
  LikelihoodField field;
};

struct GapsBuffer {
  TableBuffer table;
  WallGaps gaps;
};

/// The distance from each cell's centre to the nearest wall face's, around the part of a map that has walls.
class WallDistances {
 public:
  /// Fields may have a sigma of up to `widest_sigma`. Throws MapError if no cell is occupied.
  WallDistances(const OccupancyGrid& map, double widest_sigma);

  /// log(exp(-d^2 / 2 sigma^2) + floor), less its peak, in bytes. A wide field gets coarse cells, which fit a cache.
  FieldBuffer field(const Device& device, double sigma, double floor) const;

  GapsBuffer gaps(const Device& device) const;

 private:
  double resolution_;
  cv::Point corner_;  ///< The grid's cell at which `cells_` starts.
  cv::Mat1f cells_;
  cv::Mat1b is_free_;
};

}  // namespace myriad
