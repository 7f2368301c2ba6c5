#pragma once
#include <filesystem>
#include <optional>

#include "capture/settings.hpp"
#include "cli/output_options.hpp"
#include "myriad/body_tracker_settings.hpp"

namespace myriad {

struct TrackOptions {
  CaptureSettings capture;
  std::filesystem::path skeleton{}, reference{};
  std::optional<double> duration{};
  bool print_poses = false;
  OutputOptions output{"out/track"};
  BodyTrackerSettings tracker{};
};

void declare(Settings& settings, TrackOptions& options);

/// Runs a body tracker through a recording or live streams, writes the results, and prints a summary.
void track(const TrackOptions& options, const Settings& settings);

}  // namespace myriad
