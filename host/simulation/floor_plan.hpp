#pragma once
#include "myriad/occupancy_grid.hpp"

namespace myriad {

/// An upright rectangle whose corners may be rounded: at the limit, a disc. In metres.
struct Shape {
  double left = 0, bottom = 0, right = 0, top = 0;
  double rounding = 0;

  static Shape around(double x, double y, double width, double height) {
    return {x - width / 2, y - height / 2, x + width / 2, y + height / 2};
  }
  static Shape disc(double x, double y, double radius) {
    return {x - radius, y - radius, x + radius, y + radius, radius};
  }

  /// How far a point lies outside; zero or less inside.
  double distance_to(double x, double y) const;
};

/// A drawing of a floor. It starts out solid; rooms are carved from it, and furniture is filled back in.
class FloorPlan {
 public:
  explicit FloorPlan(const Shape& extent);

  void carve(const Shape& shape) { paint(shape, Cell::free); }
  void fill(const Shape& shape) { paint(shape, Cell::unknown); }

  /// The floor as a mapper would record it: solid is occupied where it meets free space, and unknown within.
  OccupancyGrid mapped() const;

 private:
  void paint(const Shape& shape, Cell cell);

  OccupancyGrid grid_;
};

}  // namespace myriad
