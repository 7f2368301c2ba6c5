#include "simulation/people.hpp"

#include <algorithm>
#include <cmath>

#include "simulation/ray_cast.hpp"

namespace myriad {
namespace {

constexpr double aside = 0.8, longest_walk = 6;  // m

bool has_room(const Building& building, const Pose2& spot) {
  Lidar feelers;
  feelers.beams = 16;
  feelers.range_max = Person::radius + 0.1;
  return std::ranges::all_of(cast_scan(building.grid, spot, feelers).ranges, [](float r) { return std::isinf(r); }) &&
         std::ranges::all_of(building.tour, [&](const Pose2& pose) { return distance(pose, spot) > aside - 0.1; });
}

}  // namespace

Pose2 Person::position(double time) const {
  constexpr double rate = 0.4;  // rad/s: at most 1.2 m/s on the longest walk.
  const double share = (1 - std::cos(rate * time + phase)) / 2;
  return {std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)};
}

std::vector<Person> place_people(const Building& building, int count, Dice& dice) {
  std::vector<Person> people;
  for (int tries = 20 * count; tries > 0 && std::ssize(people) < count; --tries) {
    const Pose2& passed = building.tour[dice.index(building.tour.size())];
    const Pose2 sideways = passed * Pose2{0, 0, (dice.chance(0.5) ? 0.5 : -0.5) * std::numbers::pi};
    const Pose2 spot = sideways * Pose2{aside, 0, passed.yaw - sideways.yaw};
    if (std::isfinite(cast_ray(building.grid, sideways, aside)) || !has_room(building, spot)) continue;

    constexpr Pose2 stride = {0.2, 0, 0};
    const double walk = dice.chance(0.7) ? longest_walk : 0;
    Pose2 end = spot;
    while (distance(spot, end) < walk && has_room(building, end * stride)) end = end * stride;
    people.push_back({spot, end, dice.uniform(0, 2 * std::numbers::pi)});
  }
  return people;
}

void occlude(Scan& scan, const Pose2& map_from_base, const std::vector<Person>& people) {
  const Pose2 laser_from_map = inverse(map_from_base * scan.base_from_laser);
  std::vector<Pose2> centres;
  centres.reserve(people.size());
  for (const Person& person : people) centres.push_back(laser_from_map * person.position(scan.time));
  for (std::size_t beam = 0; beam < scan.ranges.size(); ++beam) {
    const double c = std::cos(scan.bearing(beam)), s = std::sin(scan.bearing(beam));
    for (const Pose2& centre : centres) {
      const double along = c * centre.x + s * centre.y, across = c * centre.y - s * centre.x;
      if (std::abs(across) >= Person::radius) continue;
      const auto range = static_cast<float>(along - std::sqrt(Person::radius * Person::radius - across * across));
      if (scan.is_return(range)) scan.ranges[beam] = std::min(scan.ranges[beam], range);
    }
  }
}

}  // namespace myriad
