#include "settings/value_json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "settings/credentials.hpp"
#include "settings/value.hpp"

namespace myriad {
namespace {

using Counts = std::vector<Setting::Count>;
using Path = std::filesystem::path;

bool has_fitting_type(const Setting& setting, const Json& json) {
  if (setting.is<bool>()) return json.is_boolean();
  if (setting.is<double>()) return json.is_number();
  if (setting.is<std::string>() || setting.is<Path>() || setting.is<Addresses>()) return json.is_string();
  if (setting.is<NameList>()) return json.is_string();
  const bool is_list = setting.is<Counts>() || setting.is<Pose2>() || setting.is<NumberRows>();
  return json.is_number() || json.is_string() || (json.is_array() && is_list);
}

/// As it would be typed after a flag, so that files and flags share one parser.
std::string as_typed(const Json& json) {
  if (json.is_string()) return json.get<std::string>();
  if (!json.is_array()) return json.dump();
  std::string list;
  for (const Json& item : json) list += (item.is_string() ? item.get<std::string>() : item.dump()) + ",";
  return list.substr(0, list.size() - 1);
}

std::optional<Addresses> addresses_from(const Json& object) {
  Addresses addresses;
  for (const auto& member : object.items()) {
    if (!member.value().is_string() && !member.value().is_number_unsigned()) return std::nullopt;
    addresses[member.key()] = as_typed(member.value());
  }
  return addresses;
}

Json json_of(Addresses addresses) {
  for (auto& entry : addresses) entry.second = without_credentials(entry.second);
  return addresses;
}

}  // namespace

std::optional<Setting::Value> value_from_json(const Setting& setting, const Json& json) {
  if (json.is_null()) return Setting::Value();
  if (setting.is<Addresses>() && json.is_object()) return addresses_from(json);
  // Not as typed, since a name may hold a comma.
  if (setting.is<NameList>() && json.is_array() && std::all_of(json.begin(), json.end(), std::mem_fn(&Json::is_string)))
    return json.get<NameList>();
  return has_fitting_type(setting, json) ? parse(setting, as_typed(json)) : std::nullopt;
}

Json value_to_json(const Setting::Value& value) {
  return std::visit(
      []<class T>(const T& held) -> Json {
        if constexpr (std::is_same_v<T, Setting::Null>)
          return nullptr;
        else if constexpr (std::is_same_v<T, Pose2>)
          return {held.x, held.y, held.yaw};
        else if constexpr (std::is_same_v<T, Addresses>)
          return json_of(held);
        else
          return held;
      },
      value);
}

Json value_schema(const Setting& setting) {
  const bool is_real = setting.is<double>() || setting.is<Pose2>() || setting.is<NumberRows>();
  Json number = {{"type", Json::array({is_real ? "number" : "integer"})}};
  if (setting.is<Setting::Count>() || setting.is<Counts>()) number["minimum"] = 0;
  if (std::isfinite(setting.range.min)) number["minimum"] = setting.range.min;
  if (std::isfinite(setting.range.max)) number["maximum"] = setting.range.max;
  if (!setting.is<double>()) {
    number["type"].push_back("string");
    number["pattern"] = "^[-+0-9.eEkKM ]+$";
  }

  Json schema = number;
  if (setting.is<bool>()) schema = {{"type", Json::array({"boolean"})}};
  if (setting.is<std::string>() || setting.is<Path>()) schema = {{"type", Json::array({"string"})}};
  if (setting.is<Counts>() || setting.is<Pose2>()) schema = {{"type", {"array", "string"}}, {"items", number}};
  if (setting.is<Counts>()) schema["type"].push_back("integer");
  if (setting.is<Pose2>()) schema["minItems"] = schema["maxItems"] = 3;
  if (setting.is<NameList>()) schema = {{"type", {"array", "string"}}, {"items", {{"type", "string"}}}};
  if (setting.is<NumberRows>()) {
    const Json row = {{"type", {"array", "number"}}, {"items", number}};
    schema = {{"type", {"array", "number", "string"}}, {"items", row}};
  }
  if (setting.is<Addresses>())
    schema = {{"type", {"object", "string"}}, {"additionalProperties", {{"type", {"string", "integer"}}}}};
  if (!setting.names.empty()) schema = {{"enum", setting.names}};
  if (setting.nullable) setting.names.empty() ? schema["type"].push_back("null") : schema["enum"].push_back(nullptr);
  return schema;
}

Json& at_dotted_key(Json& root, const std::string& key) {
  const std::size_t dot = key.find('.');
  return dot == std::string::npos ? root[key] : at_dotted_key(root[key.substr(0, dot)], key.substr(dot + 1));
}

}  // namespace myriad
