#pragma once
#include <filesystem>

#include "simulation/studio.hpp"

namespace myriad {

struct SimulateTrackOptions {
  std::filesystem::path bvh{};  ///< Empty for the generated handstand.
  std::filesystem::path out = "out/studio";
  bool quiet = false;
  StudioSettings studio{};
};

void declare(Settings& settings, SimulateTrackOptions& options);

/// Writes calibration.toml, videos/, backgrounds/, reference.csv, and track.json, which names them for `myriad track`.
void simulate_track(const SimulateTrackOptions& options);

}  // namespace myriad
