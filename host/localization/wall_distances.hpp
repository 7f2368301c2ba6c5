#pragma once
#include <functional>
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
  /// One byte for each `step`-th cell each way, from its distance in cells and whether it is free.
  cv::Mat1b tabulate(int step, const std::function<int(double, bool)>& byte_for) const;

  double resolution_;
  int reach_;         ///< In cells. Greater distances count as this.
  cv::Point corner_;  ///< The grid's cell at which `codes_` starts.
  cv::Mat1w codes_;   ///< The distance as a share of the reach in 15 bits, then whether the cell is free.
};

}  // namespace myriad
