#include "localization/places.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "localization/odometry.hpp"

namespace myriad {
namespace {

Buffer<float> field_of(const Device& device, std::span<const PlanarPose<float>> poses,
                       float PlanarPose<float>::*field) {
  std::vector<float> values(poses.size());
  std::ranges::transform(poses, values.begin(), field);
  return {device, values};
}

}  // namespace

Places about_initial_pose(const OccupancyGrid& map, const LocalizerSettings& settings) {
  const Pose2 given = settings.initial_pose.value_or(Pose2{});
  if (std::abs(given.yaw) > 2.01 * pi) {
    throw InputError(fmt::format("initial_pose has a yaw of {:g}; give it in radians, not degrees", given.yaw));
  }
  const Pose2 pose = inverse(map.map_from_grid) * given;
  const double width = map.width * map.resolution, height = map.height * map.resolution;
  if (pose.x >= 0 && pose.x <= width && pose.y >= 0 && pose.y <= height) {
    return {{narrowed(pose)},
            narrowed({settings.prior.position_sd, settings.prior.position_sd, settings.prior.yaw_sd})};
  }
  const Pose2 near = map.map_from_grid, far = near * Pose2{width, height, 0};
  throw MapError(
      fmt::format("initial_pose {:g},{:g} is off the map, which has corners at {:.2f},{:.2f} and {:.2f},{:.2f}; give "
                  "metres in the map's frame, or leave it out to search the whole map",
                  given.x, given.y, near.x, near.y, far.x, far.y));
}

Places free_space(const OccupancyGrid& map) {
  constexpr double spacing = 0.2;  // No robot stands in a narrower gap.
  const int step = std::max(1, static_cast<int>(spacing / map.resolution)), band = 16 * step;
  const double side = step * map.resolution;
  // Wrapped, so wide a normal is uniform to one part in 10^8.
  Places places{{}, narrowed({side / 2, side / 2, 2 * pi})};
  for (int bottom = step / 2; bottom < map.height; bottom += band) {
    for (int i = step / 2; i < map.width; i += step) {
      for (int j = bottom; j < std::min(bottom + band, map.height); j += step) {
        if (map.at(i, j) == Cell::free)
          places.poses.push_back(narrowed({(i + 0.5) * map.resolution, (j + 0.5) * map.resolution, 0}));
      }
    }
  }
  return places;
}

StartBuffer::StartBuffer(const Device& device, std::span<const PlanarPose<float>> poses, PlanarPose<float> sd)
    : x_(field_of(device, poses, &PlanarPose<float>::x)),
      y_(field_of(device, poses, &PlanarPose<float>::y)),
      yaw_(field_of(device, poses, &PlanarPose<float>::yaw)),
      sd_(sd) {}

}  // namespace myriad
