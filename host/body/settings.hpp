#pragma once
#include "myriad/body_tracker_settings.hpp"
#include "settings/settings.hpp"

namespace myriad {

void declare(Settings& settings, BodyTrackerSettings& tracker);

}  // namespace myriad
