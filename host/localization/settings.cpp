#include "localization/settings.hpp"

#include "myriad/filter_settings.hpp"
#include "settings/back_end.hpp"
#include "settings/schemes.hpp"

namespace myriad {
namespace {

constexpr Range particle_counts{1, max_particles};

void declare(Settings& settings, LocalizerSettings::Count& count) {
  settings.add("count.min", count.min, "", particle_counts,
               "The fewest particles. While there are rival places, 32 times as many are kept.");
  settings.add("count.max", count.max, "", particle_counts, "The most particles, as when searching a large map.");
  settings.add("count.per_square_metre", count.per_square_metre, "1/m^2", {1, 1e6},
               "Particles for free space at the start of a search; it takes a million at least.");
  settings.add("count.kld_error", count.kld_error, "nat", {1e-5, 1},
               "The divergence that sampling may add to the belief. Less takes more particles.");
}

void declare(Settings& settings, LocalizerSettings::Motion& motion) {
  settings.add("motion.min_distance", motion.min_distance, "m", {0, 10}, "The filter steps after driving this far.");
  settings.add("motion.min_turn", motion.min_turn, "rad", {0, 3}, "It also steps after turning this far.");
  settings.add("motion.position_per_metre", motion.position_per_metre, "m", {0, 10},
               "The odometry's position error (sd) after driving 1 m. Errors grow with the root of the motion.");
  settings.add("motion.position_per_radian", motion.position_per_radian, "m", {0, 10},
               "Its position error after turning 1 rad.");
  settings.add("motion.yaw_per_metre", motion.yaw_per_metre, "rad", {0, 10}, "Its heading error after driving 1 m.");
  settings.add("motion.yaw_per_radian", motion.yaw_per_radian, "rad", {0, 10},
               "Its heading error after turning 1 rad.");
  settings.add("motion.wild_share", motion.wild_share, "", {0, 1}, "The share of particles that allow for a slip.");
  settings.add("motion.wild_scale", motion.wild_scale, "", {1, 100}, "How many times the noise those get.");
  settings.add(
      "motion.reverse_share", motion.reverse_share, "", {0, 0.25},
      "The share of particles that go the opposite way, for odometers that report reversing as driving ahead.");
  settings.add("motion.wheels", motion.wheels,
               {{"differential", Wheels::differential}, {"omnidirectional", Wheels::omnidirectional}},
               "Omnidirectional wheels slip more when they go sideways, and get no reverse_share.");
  settings.add("motion.sideways_slip", motion.sideways_slip, "", {1, 100},
               "On those, how many times the noise of a metre ahead a metre sideways has.");
}

void declare(Settings& settings, LocalizerSettings::Sensor& sensor) {
  settings.add("sensor.sigma", sensor.sigma, "m", {0.005, 2},
               "How far a beam ends from a mapped wall (sd). It counts as 0.7 cells at least.");
  settings.add("sensor.floor", sensor.floor, "", {1e-4, 10},
               "The likelihood of a beam that ends far from any wall, where a hit has 1. In free space it is more.");
  settings.add("sensor.independent_beams", sensor.independent_beams, "", {0.1, 1e4},
               "All beams are scored, and together count as this many.");
  settings.add("sensor.model", sensor.model, {{"field", SensorModel::field}, {"beam", SensorModel::beam}},
               "Whether to score where each beam ends, or to cast it through the map and compare the ranges.");
  settings.add("sensor.max_beams", sensor.max_beams, "", {2, 1e6},
               "Use only so many of a scan's returns, evenly spread. Without it, all are used.");
  settings.add("sensor.min_range", sensor.min_range, "m", {0, 1e4},
               "Shorter readings are ignored, such as those of the robot's own body.");
  settings.add("sensor.max_range", sensor.max_range, "m", {0.01, 1e4}, "Longer readings count as no return.");
}

void declare(Settings& settings, LocalizerSettings::Beam& beam) {
  settings.add("beam.hit_share", beam.hit_share, "", {0.01, 1},
               "In the beam model, the readings that are of the mapped wall. The four shares are scaled to sum to 1.");
  settings.add("beam.short_share", beam.short_share, "", {0, 1}, "Those that are of something in front of it.");
  settings.add("beam.max_share", beam.max_share, "", {1e-4, 1}, "Those with no return, whatever lies ahead.");
  settings.add("beam.random_share", beam.random_share, "", {1e-4, 1}, "Those that may be of any length.");
  settings.add("beam.short_rate", beam.short_rate, "1/m", {1e-3, 100}, "How fast short readings thin out with range.");
  settings.add("beam.table_megabytes", beam.table_megabytes, "MB", {0, 1e6},
               "The most that a table of ranges may take. Without room for one, each ray is cast.");
}

}  // namespace

void declare(Settings& settings, LocalizerSettings& localizer) {
  settings.add("initial_pose", localizer.initial_pose, "The pose at `start`. Without it, the map is searched.");
  settings.add("particles", localizer.particles, "", particle_counts,
               "A fixed count, for the belief and the first search. Without it, the count adapts.");
  declare_back_end(settings, localizer);
  settings.add("smooth", localizer.smooth, "Give each pose of the trajectory the hindsight of later scans.");
  settings.add("smooth_lag", localizer.smooth_lag, "", {1, 1000}, "The filter's steps of that hindsight.");
  settings.add("prior.position_sd", localizer.prior.position_sd, "m", {0, 100}, "How far off initial_pose may be.");
  settings.add("prior.yaw_sd", localizer.prior.yaw_sd, "rad", {0, 10}, "How far off its heading may be.");
  declare(settings, localizer.count);
  declare_resampling(settings, localizer.resampling.scheme, localizer.resampling.below);
  declare(settings, localizer.motion);
  declare(settings, localizer.sensor);
  declare(settings, localizer.beam);
  settings.add("search.particles_per_update", localizer.search.particles_per_update, "", {1000, max_particles},
               "Spreads a search over several scans, so many particles on each. Without it, a search takes one.");
}

}  // namespace myriad
