#pragma once
#include <string>
#include <vector>

#include "myriad/occupancy_grid.hpp"
#include "report/region.hpp"
#include "report/svg.hpp"

namespace myriad {

/// Points in the grid's frame, and how to draw them.
struct Layer {
  std::vector<Point> points;
  svg::Pen pen;
};

/// A few letters to write above a point in the grid's frame.
struct Label {
  Point at;
  std::string text;
};

/// SVG for a page: a region of a map, with a scale bar and the layers over it, the last on top.
/// The map itself is an image of so many pixels.
std::string map_figure(const OccupancyGrid& map, const Region& region, int width, int height,
                       const std::vector<Layer>& layers, const std::vector<Label>& labels = {});

}  // namespace myriad
