#pragma once
#include <optional>

#include "settings/setting.hpp"

namespace myriad {

/// A value of the setting's type from JSON, or nothing. The range is not checked.
std::optional<Setting::Value> value_from_json(const Setting& setting, const Json& json);

Json value_to_json(const Setting::Value& value);

/// The JSON Schema of what `value_from_json` and `allows` accept.
Json value_schema(const Setting& setting);

/// The member of `root` that a dotted key names, made if need be.
Json& at_dotted_key(Json& root, const std::string& key);

}  // namespace myriad
