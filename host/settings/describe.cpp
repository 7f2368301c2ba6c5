#include "settings/describe.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "settings/value.hpp"
#include "settings/value_json.hpp"

namespace myriad {
namespace {

/// The schema of the member that a dotted key names, with closed objects around it.
Json& property(Json& object, const std::string& key) {
  object["type"] = "object";
  object["additionalProperties"] = false;
  const std::size_t dot = key.find('.');
  Json& member = object["properties"][key.substr(0, dot)];
  return dot == std::string::npos ? member : property(member, key.substr(dot + 1));
}

}  // namespace

std::string defaults_text(const Settings& settings) {
  Json defaults = Json::object();
  for (const Setting& setting : settings.all())
    at_dotted_key(defaults, setting.key) = value_to_json(setting.default_value);
  return defaults.dump(2) + "\n";
}

std::string schema_text(const Settings& settings) {
  Json schema = {{"$schema", "http://json-schema.org/draft-07/schema#"}};
  property(schema, "$schema") = {{"type", "string"}};
  for (const Setting& setting : settings.all()) {
    Json& entry = property(schema, setting.key) = value_schema(setting);
    entry["default"] = value_to_json(setting.default_value);
    entry["description"] = setting.unit.empty() ? setting.help : fmt::format("{} ({})", setting.help, setting.unit);
  }
  return schema.dump(2) + "\n";
}

std::string markdown_table(const Settings& settings) {
  std::string table = "| setting | default | unit | values | meaning |\n|---|---|---|---|---|\n";
  for (const Setting& setting : settings.all()) {
    const std::string shown = to_text(setting.default_value);
    table += fmt::format("| `{}` | {} | {} | {} | {} |\n", setting.key, shown.empty() ? "" : "`" + shown + "`",
                         setting.unit, allowed_values(setting), setting.help);
  }
  return table;
}

}  // namespace myriad
