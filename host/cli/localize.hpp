#pragma once
#include "options/localize.hpp"

namespace myriad {

/// Runs a localizer through a log, writes the results, and prints a summary.
void localize(const LocalizeOptions& options, const Settings& settings);

}  // namespace myriad
