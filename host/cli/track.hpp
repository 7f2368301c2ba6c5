#pragma once
#include "options/track.hpp"

namespace myriad {

/// Runs a body tracker through a recording or live streams, writes the results, and prints a summary.
void track(const TrackOptions& options, const Settings& settings);

}  // namespace myriad
