#include "localization/prior.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

namespace myriad {
namespace {

struct Places {
  std::vector<float> x, y;
};

Pose2 grid_pose(const OccupancyGrid& map, const Pose2& map_from_base) {
  if (std::abs(map_from_base.yaw) > 2.01 * pi) {
    throw InputError(fmt::format("initial_pose has a yaw of {:g}; give it in radians, not degrees", map_from_base.yaw));
  }
  const Pose2 pose = inverse(map.map_from_grid) * map_from_base;
  const double width = map.width * map.resolution, height = map.height * map.resolution;
  if (pose.x >= 0 && pose.x <= width && pose.y >= 0 && pose.y <= height) return pose;
  const Pose2 near = map.map_from_grid, far = near * Pose2{width, height, 0};
  throw MapError(
      fmt::format("initial_pose {:g},{:g} is off the map, which has corners at {:.2f},{:.2f} and {:.2f},{:.2f}; give "
                  "metres in the map's frame, or leave it out to search the whole map",
                  map_from_base.x, map_from_base.y, near.x, near.y, far.x, far.y));
}

/// The free ones among every `step`-th cell each way. They come block by block, so neighbours are near on the map.
Places free_places(const OccupancyGrid& map, int step) {
  const int band = 16 * step;
  Places places;
  for (int bottom = step / 2; bottom < map.height; bottom += band) {
    for (int i = step / 2; i < map.width; i += step) {
      for (int j = bottom; j < std::min(bottom + band, map.height); j += step) {
        if (map.at(i, j) != Cell::free) continue;
        places.x.push_back(static_cast<float>((i + 0.5) * map.resolution));
        places.y.push_back(static_cast<float>((j + 0.5) * map.resolution));
      }
    }
  }
  if (places.x.empty())
    throw MapError("the map has no free space to search; check its free_thresh, or give initial_pose");
  return places;
}

}  // namespace

Prior::Prior(const OccupancyGrid& map, const LocalizerSettings& settings, const Device& device) : x(device), y(device) {
  Places places;
  double wanted = 0;
  if (settings.initial_pose) {
    const Pose2 pose = grid_pose(map, *settings.initial_pose);
    const auto position_sd = static_cast<float>(settings.prior.position_sd);
    places = {{static_cast<float>(pose.x)}, {static_cast<float>(pose.y)}};
    model.start_yaw = static_cast<float>(pose.yaw);
    model.start_sd = {position_sd, position_sd, static_cast<float>(settings.prior.yaw_sd)};
    wanted = 100'000;
  } else {
    constexpr double spacing = 0.2;  // No robot stands in a narrower gap.
    const int step = std::max(1, static_cast<int>(spacing / map.resolution));
    const auto side = static_cast<float>(step * map.resolution);
    places = free_places(map, step);
    // Wrapped, so wide a normal is uniform to one part in 10^8.
    model.start_sd = {side / 2, side / 2, 2 * pi};
    wanted = std::max(1e6, settings.count.per_square_metre * side * side * places.x.size());
  }
  x.assign(places.x);
  y.assign(places.y);
  model.start_x = x.span();
  model.start_y = y.span();
  particles = settings.particles.value_or(std::clamp<double>(wanted, settings.count.min, settings.count.max));
}

}  // namespace myriad
