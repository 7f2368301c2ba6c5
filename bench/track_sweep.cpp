#include "track_sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/stopwatch.hpp"
#include "geometry/joint_error.hpp"
#include "geometry/quantile.hpp"
#include "myriad/body_tracker.hpp"
#include "myriad/error.hpp"
#include "myriad/filter_settings.hpp"
#include "simulation/studio.hpp"

namespace myriad::bench {
namespace {

class TimedTracker {
 public:
  TimedTracker(const Studio& studio, const BodyTrackerSettings& settings)
      : tracker_(studio, settings), layers_(settings.layers) {}

  void update(double time, std::span<const View> views) {
    const Stopwatch watch;
    const BodyEstimate estimate = tracker_.update(time, views);
    if (is_found_) {
      ms_.push_back(1000 * watch.seconds());
      return;
    }
    startup_seconds_ += watch.seconds();
    startup_work_ = tracker_.work();
    is_found_ = !estimate.joints.empty();
  }

  TrackTiming finish(const JointTable& truth) {
    TrackTiming timing{
        tracker_.device().backend(), tracker_.particles(), layers_, startup_seconds_, NAN, NAN, NAN, NAN};
    if (ms_.empty()) return timing;
    timing.ms = quantile(ms_, 0.5);
    const BodyTracker::Work work = tracker_.work();
    const auto poses = static_cast<double>(work.poses - startup_work_.poses);
    timing.poses_per_frame = poses / static_cast<double>(ms_.size());
    timing.poses_per_second = poses / (work.seconds - startup_work_.seconds);
    const BodyMotion motion = tracker_.motion();
    timing.error = joint_errors(motion.animation, motion.times, truth).mean;
    return timing;
  }

 private:
  BodyTracker tracker_;
  std::size_t layers_;
  bool is_found_ = false;
  double startup_seconds_ = 0;
  BodyTracker::Work startup_work_;
  std::vector<double> ms_;
};

TrackGrid filled(TrackGrid grid, Backend backend) {
  using Counts = std::vector<std::uint64_t>;
  const bool is_gpu = backend == Backend::cuda;
  if (grid.particles.empty()) grid.particles = is_gpu ? Counts{4096, 65536, 1'000'000} : Counts{256, 2048};
  if (grid.layers.empty()) grid.layers = is_gpu ? Counts{4, 8, 10} : Counts{4, 8};
  std::ranges::sort(grid.particles);
  std::ranges::sort(grid.layers);
  return grid;
}

std::vector<TimedTracker> trackers_for(const Studio& studio, const Setup& setup, const TrackGrid& asked) {
  std::vector<TimedTracker> trackers;
  for (const Device* device : devices(setup)) {
    // For a count that the user did not ask for, running out of memory is a limit and not an error.
    const auto add = [&](std::size_t particles, std::size_t layers, bool is_asked_for) {
      try {
        trackers.emplace_back(studio, BodyTrackerSettings{.particles = particles,
                                                          .layers = layers,
                                                          .seed = setup.seed,
                                                          .backend = device->backend(),
                                                          .threads = setup.threads});
      } catch (const OutOfMemory&) {
        if (is_asked_for) throw;
      }
    };
    const TrackGrid grid = filled(asked, device->backend());
    for (const std::uint64_t layers : grid.layers) {
      for (const std::uint64_t particles : grid.particles) {
        add(particles, layers, !asked.particles.empty());
        if (layers > 1 && particles * layers <= max_particles) add(particles * layers, 1, false);
      }
    }
  }
  return trackers;
}

}  // namespace

TrackSweep sweep_track(const Setup& setup, const TrackGrid& grid, const Progress& progress) {
  const StudioSimulation simulation(handstand_clip(), {.seed = setup.seed});
  std::size_t frames = 0;
  while (frames < simulation.frames() && simulation.time(frames) < grid.duration.value_or(INFINITY)) ++frames;
  std::vector<TimedTracker> trackers = trackers_for({simulation.cameras(), simulation.backgrounds()}, setup, grid);

  // The whole clip would not fit in memory, so the trackers take turns on a few frames, which are rendered once.
  constexpr std::size_t turn = 16;
  TrackSweep sweep;
  while (sweep.frames < frames && progress(static_cast<double>(sweep.frames) / static_cast<double>(frames),
                                           fmt::format("{} trackers, frame {}", trackers.size(), sweep.frames))) {
    std::vector<std::vector<View>> views(std::min(turn, frames - sweep.frames));
    for (std::size_t i = 0; i < views.size(); ++i) views[i] = simulation.views(sweep.frames + i);
    for (TimedTracker& tracker : trackers) {
      for (std::size_t i = 0; i < views.size(); ++i) tracker.update(simulation.time(sweep.frames + i), views[i]);
    }
    sweep.frames += views.size();
  }

  const JointTable truth = simulation.reference();
  for (TimedTracker& tracker : trackers) sweep.timings.push_back(tracker.finish(truth));
  return sweep;
}

}  // namespace myriad::bench
