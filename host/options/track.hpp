#pragma once
#include <filesystem>
#include <optional>

#include "capture/settings.hpp"
#include "myriad/body_tracker_settings.hpp"
#include "myriad/skeleton.hpp"
#include "options/output.hpp"

namespace myriad {

struct TrackOptions {
  CaptureSettings capture;
  std::filesystem::path skeleton{}, reference{};
  std::optional<double> duration{};
  bool print_poses = false;
  OutputOptions output{"out/track"};
  BodyTrackerSettings tracker{};

  bool is_over(double time) const { return duration && time >= *duration; }
  Skeleton load_skeleton() const { return skeleton.empty() ? default_skeleton() : read_skeleton(skeleton); }
};

void declare(Settings& settings, TrackOptions& options);

}  // namespace myriad
