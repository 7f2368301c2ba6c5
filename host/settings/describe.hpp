#pragma once
#include <string>

#include "settings/settings.hpp"

namespace myriad {

/// The defaults, as the text of a config file.
std::string defaults_text(const Settings& settings);

/// The text of a JSON Schema (draft 7) for config files, with which an editor completes and checks them.
std::string schema_text(const Settings& settings);

/// The manual's table: a row for each setting.
std::string markdown_table(const Settings& settings);

}  // namespace myriad
