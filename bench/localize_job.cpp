#include <cmath>
#include <memory>

#include "contenders.hpp"
#include "localization/beam_ends.hpp"
#include "localization/odometry.hpp"
#include "localization/places.hpp"
#include "localization/wall_distances.hpp"
#include "myriad/formats/log.hpp"
#include "myriad/formats/ros_map.hpp"
#include "myriad/localizer.hpp"
#include "simulation/robot.hpp"

namespace myriad::bench {
namespace {

/// A map, and scans far enough apart that each one is an update.
struct Drive {
  static constexpr std::size_t most_scans = 200;

  OccupancyGrid map;
  Pose2 start;
  std::vector<LogEntry> entries{};

  void add(const LogEntry& entry) {
    if (entries.empty() || distance(entries.back().odom_from_base, entry.odom_from_base) > 0.05)
      entries.push_back(entry);
  }

  /// There and back, for as long as the timing takes.
  const LogEntry& at(std::size_t step) const {
    const std::size_t last = entries.size() - 1, phase = step % (2 * last);
    return entries[std::min(phase, 2 * last - phase)];
  }
};

Drive simulated_drive(std::uint64_t seed) {
  const Building building = generate_building(seed);
  // Every beam is to count, so none drops out or falls short.
  SimulatedRobot robot(building, seed, {.lidar = {.range_max = 80}, .dropout = 0});
  Drive drive{building.grid, building.tour.front()};
  while (drive.entries.size() < Drive::most_scans) drive.add(robot.next().entry);
  return drive;
}

Drive recorded_drive(const Setup& setup) {
  if (setup.map.empty() || setup.log.empty() || !setup.initial_pose) {
    throw InputError("to time a recording, give all of --map, --log and --initial-pose");
  }
  Drive drive{read_ros_map(setup.map).grid, *setup.initial_pose};
  LogReader log(setup.log);
  for (auto entry = log.next(); entry && drive.entries.size() < Drive::most_scans; entry = log.next())
    drive.add(*entry);
  if (drive.entries.size() < 2) throw InputError({setup.log}, "the robot never moves, so there is no update to time");
  return drive;
}

/// A baseline filter on the localizer's own model. It finds the mean, but no mode.
class BaselineLocalizer {
 public:
  BaselineLocalizer(const Device& device, const OccupancyGrid& map, const LocalizerSettings& settings)
      : settings_(settings),
        start_(device, about_initial_pose(map, settings)),
        field_(WallDistances(map, settings.sensor.sigma).field(device, settings.sensor.sigma, settings.sensor.floor)),
        ends_(device),
        filter_(make_baseline(device, start_.model(), settings.particles.value_or(1), settings.seed)) {}

  void update(const Scan& scan, const Pose2& odom_from_base) {
    const Milestone before = odometry_.now();
    odometry_.add({scan.time, odom_from_base});
    ends_.assign(beam_ends(scan));
    const auto weight = static_cast<float>(beam_weight(ends_.span().size, settings_.sensor.independent_beams));
    filter_->step(noisy_step(odometry_.now().since(before), settings_.motion), {ends_.span(), field_.field, weight});
  }

 private:
  LocalizerSettings settings_;
  StartBuffer start_;
  FieldBuffer field_;
  Buffer<Vec2<float>> ends_;
  std::shared_ptr<Baseline<LidarRobot>> filter_;
  Odometry odometry_;
};

Steps replay(const std::shared_ptr<const Drive>& drive, const auto& localizer) {
  return [drive, localizer, step = std::size_t{0}](int steps) mutable {
    for (int i = 0; i < steps; ++i) {
      const LogEntry& entry = drive->at(step++);
      localizer->update(entry.scan, entry.odom_from_base);
    }
  };
}

}  // namespace

Job localize_job(const Setup& setup) {
  const bool is_simulated = setup.map.empty() && setup.log.empty() && !setup.initial_pose;
  const auto drive = std::make_shared<const Drive>(is_simulated ? simulated_drive(setup.seed) : recorded_drive(setup));
  const auto settings = [drive, seed = setup.seed](Backend backend, int threads, std::size_t particles) {
    LocalizerSettings chosen{drive->start, particles, seed, backend, threads};
    chosen.resampling.below = 1;  // As the baselines do.
    return chosen;
  };
  const auto baseline = [=](const Device& device, std::size_t particles) {
    return replay(drive,
                  std::make_shared<BaselineLocalizer>(device, drive->map, settings(device.backend(), 1, particles)));
  };
  const auto myriad = [=](Backend backend, int threads, std::size_t particles) {
    return replay(drive, std::make_shared<Localizer>(drive->map, settings(backend, threads, particles)));
  };
  double returns = 0;
  for (const LogEntry& entry : drive->entries) returns += beam_ends(entry.scan).size();
  return {"localize", fmt::format("Localizer update, {:.0f} returns a scan", returns / drive->entries.size()),
          contenders(setup, baseline, myriad)};
}

}  // namespace myriad::bench
