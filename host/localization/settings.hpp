#pragma once
#include "myriad/localizer_settings.hpp"
#include "settings/settings.hpp"

namespace myriad {

void declare(Settings& settings, LocalizerSettings& localizer);

}  // namespace myriad
