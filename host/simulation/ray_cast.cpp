#include "simulation/ray_cast.hpp"

#include <cmath>
#include <limits>
#include <utility>

namespace myriad {
namespace {

constexpr double no_return = std::numeric_limits<double>::infinity();

/// A ray's progress across the grid lines of one axis (Amanatides and Woo 1987). Lengths are in cells.
struct Axis {
  Axis(double start, double direction, int size)
      : size(size),
        cell(static_cast<int>(std::floor(start))),
        step(direction < 0 ? -1 : 1),
        spacing(1 / std::abs(direction)),
        next_line(direction == 0 ? no_return : (cell + (direction < 0 ? 0 : 1) - start) / direction) {}

  bool is_inside() const { return cell >= 0 && cell < size; }
  bool has_left() const { return step < 0 ? cell < 0 : cell >= size; }

  /// Returns how far along the ray that line is.
  double cross_next_line() {
    cell += step;
    return std::exchange(next_line, next_line + spacing);
  }

  int size, cell, step;
  double spacing, next_line;
};

}  // namespace

double cast_ray(const OccupancyGrid& grid, const Pose2& map_from_ray, double range_max) {
  const Pose2 ray = inverse(grid.map_from_grid) * map_from_ray;
  Axis x(ray.x / grid.resolution, std::cos(ray.yaw), grid.width);
  Axis y(ray.y / grid.resolution, std::sin(ray.yaw), grid.height);
  double travelled = 0;
  const auto is_occupied = [&] { return x.is_inside() && y.is_inside() && grid.at(x.cell, y.cell) == Cell::occupied; };
  const auto cross_next_line = [&] {
    const bool crosses_x = x.next_line < y.next_line;
    travelled = crosses_x ? x.cross_next_line() : y.cross_next_line();
    return crosses_x;
  };

  bool face = true;  // Whether the last line crossed was one of x.
  for (const double reach = range_max / grid.resolution; !is_occupied(); face = cross_next_line())
    if (travelled > reach || x.has_left() || y.has_left()) return no_return;

  const double entry = travelled;
  while (cross_next_line() != face && is_occupied()) {
  }
  const double range = (entry + travelled) / 2 * grid.resolution;
  return range < range_max ? range : no_return;
}

Scan cast_scan(const OccupancyGrid& grid, const Pose2& map_from_base, const Lidar& lidar) {
  Scan scan;
  scan.base_from_laser = lidar.base_from_laser;
  scan.angle_min = -lidar.field_of_view / 2;
  scan.angle_increment = lidar.field_of_view / lidar.beams;
  scan.range_max = static_cast<float>(lidar.range_max);
  scan.ranges.resize(lidar.beams);
  const Pose2 laser = map_from_base * lidar.base_from_laser;
  for (std::size_t beam = 0; beam < scan.ranges.size(); ++beam)
    scan.ranges[beam] = cast_ray(grid, {laser.x, laser.y, laser.yaw + scan.bearing(beam)}, lidar.range_max);
  return scan;
}

}  // namespace myriad
