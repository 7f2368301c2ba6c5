#pragma once
#include <optional>
#include <string_view>

#include "settings/setting.hpp"

namespace myriad {

/// A value of the setting's type from text as a person types it, or nothing. The range is not checked.
std::optional<Setting::Value> parse(const Setting& setting, std::string_view text);

/// Text that `parse` reads back as the same value, but for credentials.
std::string to_text(const Setting::Value& value);

/// Whether the value is finite, in range, and among the choices if there are any.
bool allows(const Setting& setting, const Setting::Value& value);

/// What the setting takes, in words: "a number from 0.01 to 2".
std::string allowed_values(const Setting& setting);

}  // namespace myriad
