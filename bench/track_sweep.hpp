#pragma once
#include <cstdint>
#include <optional>
#include <vector>

#include "sweep.hpp"

namespace myriad::bench {

/// What to try. An empty list stands for one that suits each back end.
struct TrackGrid {
  std::vector<std::uint64_t> particles, layers;
  std::optional<double> duration;  ///< Seconds of the clip; without it, all.
};

/// One run of the body tracker through the clip.
struct TrackTiming {
  Backend backend;
  std::size_t particles, layers;
  double startup_seconds;  ///< Up to the first pose, which the other timings leave out.
  double ms;               ///< The median for `BodyTracker::update`, image work included.
  double poses_per_frame;  ///< The mean, with any later searches.
  double poses_per_second;
  double error;  ///< In metres, of the smoothed motion. NaN, like `ms`, if the run got no further than the search.
};

struct TrackSweep {
  std::size_t frames = 0;
  /// Each annealed filter is followed by the plain one with the particles of all its layers, if there is room for that.
  std::vector<TrackTiming> timings;
};

/// Tracks the generated handstand with each count of particles and of layers.
TrackSweep sweep_track(const Setup& setup, const TrackGrid& grid, const Progress& progress);

}  // namespace myriad::bench
