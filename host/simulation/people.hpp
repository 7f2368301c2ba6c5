#pragma once
#include <vector>

#include "myriad/scan.hpp"
#include "simulation/building.hpp"
#include "simulation/dice.hpp"

namespace myriad {

/// Someone who is not on the map: a disc that paces between two points, or stands if they are the same.
struct Person {
  static constexpr double radius = 0.2;

  Pose2 from, to;
  double phase = 0;

  Pose2 position(double time) const;
};

/// Up to `count` people beside the tour, clear of it and of the walls.
std::vector<Person> place_people(const Building& building, int count, Dice& dice);

/// Shortens the beams that meet a person.
void occlude(Scan& scan, const Pose2& map_from_base, const std::vector<Person>& people);

}  // namespace myriad
