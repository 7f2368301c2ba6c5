#pragma once
#include <opencv2/core/mat.hpp>
#include <string>

#include "myriad/occupancy_grid.hpp"
#include "report/colour.hpp"
#include "report/region.hpp"

// Pictures show a map as its image file does, whatever its origin. So points and regions are in the grid's frame.
namespace myriad {

inline Point on_grid(const OccupancyGrid& map, const Pose2& map_from_thing) {
  const Pose2& origin = map.map_from_grid;
  const Pose2 place = Pose2{0, 0, -origin.yaw} * Pose2{map_from_thing.x - origin.x, map_from_thing.y - origin.y};
  return {place.x, place.y};
}

/// What is worth showing of a map: its known cells with a border, but not the stray rays that left by a window.
Region known_region(const OccupancyGrid& map);

/// A subject, with what is known of the map within so many metres of it.
Region surroundings(const Region& subject, double sight, const Region& known);

struct MapColours {
  Colour unknown, free, occupied;
};

struct ScaleBar {
  double pixels;
  std::string label;
};

/// A picture's window on a map: the closest that shows all of a region.
class MapView {
 public:
  MapView(const Region& region, cv::Size size);

  cv::Size size() const { return size_; }
  double pixels_per_metre() const { return pixels_per_metre_; }

  /// From the top left corner of the picture, with y down.
  Point pixel(Point point) const {
    return {(point.x - top_left_.x) * pixels_per_metre_, (top_left_.y - point.y) * pixels_per_metre_};
  }

  bool shows(Point pixel) const {
    return pixel.x >= 0 && pixel.x <= size_.width && pixel.y >= 0 && pixel.y <= size_.height;
  }

  ScaleBar scale_bar() const;

  /// 8-bit BGR. Only the cells in view are read, and thin walls stay visible at any scale.
  cv::Mat draw(const OccupancyGrid& map, const MapColours& colours) const;

 private:
  cv::Mat coverage(const OccupancyGrid& map, Cell kind) const;

  cv::Size size_;
  double pixels_per_metre_;
  Point top_left_;
};

}  // namespace myriad
