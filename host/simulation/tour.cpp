#include "simulation/tour.hpp"

#include <cmath>

namespace myriad {
namespace {

constexpr double speed = 1.0;  // m/s
constexpr std::size_t window = 15;

std::vector<Pose2> straight_legs(const std::vector<Pose2>& waypoints) {
  std::vector<Pose2> points;
  for (std::size_t leg = 0; leg < waypoints.size(); ++leg) {
    const Pose2 &from = waypoints[leg], &to = waypoints[(leg + 1) % waypoints.size()];
    const double steps = std::round(distance(from, to) / (speed * scan_period));
    for (int step = 0; step < steps; ++step)
      points.push_back({std::lerp(from.x, to.x, step / steps), std::lerp(from.y, to.y, step / steps)});
  }
  return points;
}

std::vector<Pose2> moving_average(const std::vector<Pose2>& loop) {
  std::vector<Pose2> averaged(loop.size());
  for (std::size_t i = 0; i < loop.size(); ++i)
    for (std::size_t k = 0; k < window; ++k) {
      const Pose2& point = loop[(i + k + loop.size() - window / 2) % loop.size()];
      averaged[i].x += point.x / window;
      averaged[i].y += point.y / window;
    }
  return averaged;
}

}  // namespace

std::vector<Pose2> smooth_tour(const std::vector<Pose2>& waypoints) {
  // Once rounds the corners; twice makes the rate of turn continuous too.
  std::vector<Pose2> tour = moving_average(moving_average(straight_legs(waypoints)));
  for (std::size_t i = 0; i < tour.size(); ++i) {
    const Pose2 &before = tour[(i + tour.size() - 1) % tour.size()], &after = tour[(i + 1) % tour.size()];
    tour[i].yaw = std::atan2(after.y - before.y, after.x - before.x);
  }
  return tour;
}

}  // namespace myriad
