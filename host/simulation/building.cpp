#include "simulation/building.hpp"

#include <algorithm>
#include <cmath>

#include "simulation/dice.hpp"
#include "simulation/floor_plan.hpp"
#include "simulation/tour.hpp"

namespace myriad {
namespace {

// In metres. Lengths are drawn in whole decimetres, so that walls fall on the grid and are equally thick.
constexpr double length = 40, breadth = 25, wall = 0.2, corridor = 2.4, door = 1.1;
constexpr double office_width = 3.6;
constexpr double door_offset = 1.2;     // From a room's left wall to the middle of its door.
constexpr double passage_depth = 2.05;  // From the front wall to the middle of a door between two rooms.

/// A room in its own terms: x runs from its left wall, and depth from the wall with the door.
struct Room {
  double left, width;
  double front, depth, inward;  ///< `inward` is +1 if the room lies north of its door, and else -1.

  Pose2 at(double x, double deep) const { return {left + x, front + inward * deep}; }
  Shape box(double x0, double deep0, double x1, double deep1) const {
    const Pose2 a = at(x0, deep0), b = at(x1, deep1);
    return {a.x, std::min(a.y, b.y), b.x, std::max(a.y, b.y)};
  }
  Shape disc(double x, double deep, double radius) const { return Shape::disc(left + x, at(x, deep).y, radius); }
};

class Architect {
 public:
  explicit Architect(std::uint64_t seed) : dice_(seed) {}

  Building build() {
    const double south = draw(4.6, 5.4), north = breadth - draw(4.6, 5.4);  // The ring's outer edges.
    const double west = draw(3.4, 5.0), hall = draw(28.5, 30.5);
    const Shape core = {west + corridor, south + corridor, hall, north - corridor};
    const Shape hall_shape = {hall, south, length - 2, north};
    plan_.carve(hall_shape);
    plan_.carve({0, south, hall, core.bottom});
    plan_.carve({west, south, hall, north});
    plan_.fill(core);

    const std::vector<Room> south_rooms = add_row(0, hall + draw(3, 5), south - wall, -1, south - wall);
    const std::vector<Room> north_rooms = add_row(west, length - draw(2, 4), north + wall, 1, breadth - north - wall);
    add_core(core);
    add_library({0, core.bottom + wall, west - wall, core.top - draw(0, 1.5)});

    // The tour comes before the furniture, which then keeps out of its way.
    const double south_lane = south + corridor / 2, north_lane = north - corridor / 2, west_lane = west + corridor / 2;
    std::vector<Pose2> waypoints = visit(south_rooms, 2 + dice_.index(2), south_lane);
    const std::vector<Pose2> north_visit = visit(north_rooms, 1 + dice_.index(2), north_lane);
    const double aisle = (hall_shape.left + hall_shape.right) / 2, middle = (south + north) / 2;
    waypoints.insert(waypoints.end(), {{aisle, south_lane}, {aisle + 1.2, middle}, {aisle, north_lane}});
    waypoints.insert(waypoints.end(), north_visit.rbegin(), north_visit.rend());
    waypoints.insert(waypoints.end(), {{west_lane, north_lane}, {west_lane, south_lane}});
    std::rotate(waypoints.begin(), waypoints.begin() + 1, waypoints.end());  // To start inside the first room.
    tour_ = smooth_tour(waypoints);

    furnish_hall(hall_shape);
    for (const Room& room : rooms_) furnish(room);
    return {plan_.mapped(), tour_};
  }

 private:
  double draw(double min, double max) { return std::round(dice_.uniform(min, max) * 10) / 10; }

  /// Rooms side by side from `left` to `right`, most of them offices of one size.
  std::vector<Room> add_row(double left, double right, double front, double inward, double depth) {
    std::vector<Room> row;
    while (left < right) {
      double width = dice_.chance(0.7) ? office_width : draw(4.8, 6.2);
      if (right - left - width < 2.8) width = right - left;
      const Room room = {left, width, front, depth, inward};
      plan_.carve(room.box(0, 0, width, depth));
      plan_.carve(room.box(door_offset - door / 2, -2 * wall, door_offset + door / 2, wall));
      if (!row.empty() && dice_.chance(0.3)) add_passage(room);
      row.push_back(room);
      left += width + wall;
    }
    rooms_.insert(rooms_.end(), row.begin(), row.end());
    return row;
  }

  /// A door to the room on the left.
  void add_passage(const Room& room) {
    plan_.carve(room.box(-2 * wall, passage_depth - door / 2, wall, passage_depth + door / 2));
  }

  /// Two blocks of rooms back to back, a narrow corridor between them, and a lift shaft.
  void add_core(const Shape& core) {
    const double cross = core.left + draw(7.5, 11), cross_width = 1.8, shaft = 2.6;
    const double depth = std::round((core.top - core.bottom - 3 * wall) * 5) / 10;
    const double north_depth = core.top - core.bottom - 3 * wall - depth;
    plan_.carve({cross, core.bottom, cross + cross_width, core.top});
    add_row(core.left + wall, cross - wall, core.bottom + wall, 1, depth);
    add_row(core.left + wall, cross - wall, core.top - wall, -1, north_depth);
    add_row(cross + cross_width + wall, core.right - wall, core.bottom + wall, 1, depth);
    add_row(cross + cross_width + shaft, core.right - wall, core.top - wall, -1, north_depth);
  }

  /// A long room of shelves, with a door to the east.
  void add_library(const Shape& room) {
    plan_.carve(room);
    plan_.carve(Shape::around(room.right, room.bottom + draw(2, 5), 4 * wall, door));
    for (int shelf = 1; 1.5 * shelf + 1.2 < room.top - room.bottom; ++shelf)
      plan_.fill({room.left, room.bottom + 1.5 * shelf - 0.2, room.right - 1.5, room.bottom + 1.5 * shelf + 0.2});
  }

  /// Waypoints from the corridor into a room, through to the next on its right, and out again.
  std::vector<Pose2> visit(const std::vector<Room>& row, std::size_t index, double lane) {
    const Room &in = row.at(index), &out = row.at(index + 1);
    add_passage(out);
    const Pose2 first = in.at(door_offset, passage_depth), second = out.at(door_offset, passage_depth);
    return {{first.x, lane}, first, second, {second.x, lane}};
  }

  void place(const Shape& furniture) {
    const auto is_near = [&](const Pose2& pose) { return furniture.distance_to(pose.x, pose.y) < 0.55; };
    if (std::ranges::none_of(tour_, is_near)) plan_.fill(furniture);
  }

  void furnish(const Room& room) {
    const double width = room.width, depth = room.depth;
    if (width > office_width + 1) {
      Shape table = room.box(1.4, depth - 1.9, width - 1.2, depth - 0.9);
      table.rounding = dice_.chance(0.5) ? 0.5 : 0;
      place(table);
      place(room.box(width - draw(1.5, 2.5), 0, width, 0.5));
    } else {
      place(room.box(width - 1.7, depth - 1.3, width, depth - 0.6));  // A desk.
      if (dice_.chance(0.7)) place(room.box(width - 1.0, 0, width, 0.5));
      if (dice_.chance(0.4)) place(room.box(0, depth - 1.2, 0.4, depth));
    }
    if (dice_.chance(0.3)) place(room.disc(0.8, depth - 0.5, 0.2));
  }

  void furnish_hall(const Shape& hall) {
    const double middle = (hall.bottom + hall.top) / 2, bay = draw(3.6, 4.4);
    const double bay_y = middle + draw(0.5, 2.0);
    plan_.carve(Shape::disc(length - bay, bay_y, bay));
    for (const double x : {hall.left + 2.3, hall.right - 1.5})
      for (const double y : {-4.5, -1.5, 1.5, 4.5}) place(Shape::disc(x, middle + y, 0.3));
    place({hall.left, middle - 1.5, hall.left + 0.9, middle + draw(0.5, 2.5)});  // A counter.
    place(Shape::disc(length - 1.5, bay_y, 0.55));
    place({hall.right - 0.7, hall.bottom, hall.right, hall.bottom + draw(2, 3.5)});
  }

  Dice dice_;
  FloorPlan plan_{{-1, -1, length + 1, breadth + 1}};
  std::vector<Room> rooms_;
  std::vector<Pose2> tour_;
};

}  // namespace

Building generate_building(std::uint64_t seed) { return Architect(seed).build(); }

}  // namespace myriad
