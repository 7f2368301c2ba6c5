#include <fmt/core.h>

#include <memory>
#include <optional>

#include "jobs.hpp"
#include "localization/beam_sensor.hpp"
#include "localization/odometry.hpp"
#include "myriad/particle_filter.hpp"
#include "ray_caster.hpp"
#include "simulation/building.hpp"
#include "simulation/ray_cast.hpp"

namespace myriad::bench {
namespace {

constexpr Lidar lidar{};

/// A building, and scans from all along its tour.
struct Scene {
  struct Stop {
    PlanarPose<float> pose;
    Scan scan;
  };

  explicit Scene(const Building& building) : walls(building.grid, LocalizerSettings{}.sensor.sigma) {
    constexpr std::size_t count = 16;
    for (std::size_t i = 0; i < count; ++i) {
      const Pose2 pose = building.tour[i * building.tour.size() / count];
      stops.push_back({narrowed(inverse(building.grid.map_from_grid) * pose), cast_scan(building.grid, pose, lidar)});
    }
  }

  WallDistances walls;
  std::vector<Stop> stops;
};

/// Its sensor is made on first use, and serves every count.
Contender caster(const std::shared_ptr<const Scene>& scene, const Setup& setup, const Device& device, bool has_table) {
  const Backend backend = device.backend();
  const auto sensor = std::make_shared<std::optional<BeamSensor>>();
  const auto prepare = [=, &device](std::size_t particles) -> Steps {
    LocalizerSettings settings{.threads = setup.threads};
    if (!has_table) settings.beam.table_megabytes = 0;
    if (!*sensor) sensor->emplace(std::make_shared<GapsBuffer>(scene->walls.gaps(device)), settings, device);
    const auto filter =
        std::make_shared<ParticleFilter<RayCaster>>(RayCaster{}, FilterSettings{.particles = particles,
                                                                                .seed = setup.seed,
                                                                                .backend = backend,
                                                                                .threads = setup.threads,
                                                                                .resample_below = 1});
    return [scene, sensor, filter, step = std::size_t{0}](int steps) mutable {
      for (int i = 0; i < steps; ++i) {
        const Scene::Stop& stop = scene->stops[step++ % scene->stops.size()];
        filter->advance(stop.pose, (*sensor)->rays(stop.scan, 1));
      }
      filter->estimate();
    };
  };
  return {fmt::format("{}, {}", to_string(backend), has_table ? "table" : "marching baseline"), backend, !has_table,
          prepare};
}

}  // namespace

Job beam_job(const Setup& setup) {
  const auto scene = std::make_shared<const Scene>(generate_building(setup.seed));
  Job job{"beam",
          fmt::format("Beam model in a simulated building, {} rays of up to {} m", lidar.beams, lidar.range_max),
          {},
          lidar.beams};
  for (const Device* device : devices(setup)) {
    for (const bool has_table : {false, true}) job.contenders.push_back(caster(scene, setup, *device, has_table));
  }
  return job;
}

}  // namespace myriad::bench
