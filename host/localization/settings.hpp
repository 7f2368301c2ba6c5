#pragma once
#include "myriad/localizer_settings.hpp"
#include "settings/settings.hpp"

namespace myriad {

std::vector<std::pair<std::string, Backend>> backend_names();

void declare(Settings& settings, LocalizerSettings& localizer);

}  // namespace myriad
