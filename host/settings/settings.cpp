#include "settings/settings.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "myriad/error.hpp"
#include "settings/config_file.hpp"
#include "settings/credentials.hpp"
#include "settings/nearest.hpp"
#include "settings/value.hpp"
#include "settings/value_json.hpp"

namespace myriad {
namespace {

using Path = std::filesystem::path;

const Setting* find(const std::vector<Setting>& settings, const std::string& key) {
  const auto found = std::ranges::find(settings, key, &Setting::key);
  return found == settings.end() ? nullptr : &*found;
}

const Setting* first_in_group(const std::vector<Setting>& settings, const std::string& group) {
  const auto found = std::ranges::find_if(settings, [&](const Setting& s) { return s.key.starts_with(group + "."); });
  return found == settings.end() ? nullptr : &*found;
}

std::string unknown_key(const std::vector<Setting>& settings, const std::string& key) {
  if (const Setting* member = first_in_group(settings, key))
    return fmt::format("{} is a group of settings; set one of its members, such as {}", key, member->key);
  std::vector<std::string> keys(settings.size());
  std::ranges::transform(settings, keys.begin(), &Setting::key);
  return fmt::format("\"{}\" is not a setting; the nearest is {}", key, nearest(key, keys));
}

std::string bad_value(const Setting& setting, const std::string& shown) {
  return fmt::format("{} is {:.80}; give {}{}", setting.key, shown.empty() ? "empty" : without_credentials(shown),
                     allowed_values(setting), setting.unit.empty() ? "" : " (" + setting.unit + ")");
}

/// The path that a value holds, unless it holds none or an empty one.
Path* path_in(Setting::Value& value) {
  Path* path = std::get_if<Path>(&value);
  return path != nullptr && !path->empty() ? path : nullptr;
}

/// `file` is where the JSON came from, if from any.
void load_member(const std::vector<Setting>& settings, const ConfigFile* file, const std::string& key,
                 const Json& json) {
  const auto refusal = [&](const std::string& message) {
    return file != nullptr ? InputError(file->place_of(key), message) : InputError(message);
  };
  if (const Setting* setting = find(settings, key)) {
    auto value = value_from_json(*setting, json);
    const char* hint = !value && json.is_string() && parse(*setting, json.get<std::string>()) ? ", without quotes" : "";
    if (!value || !allows(*setting, *value))
      throw refusal(bad_value(*setting, json.dump(-1, ' ', false, Json::error_handler_t::replace)) + hint);
    if (Path* path = path_in(*value); path && file) *path = file->place_of(key).file.parent_path() / *path;
    setting->set(*value);
  } else if (json.is_object() && (!json.empty() || first_in_group(settings, key) != nullptr)) {
    for (const auto& member : json.items()) load_member(settings, file, key + "." + member.key(), member.value());
  } else {
    throw refusal(unknown_key(settings, key));
  }
}

}  // namespace

void Settings::load(const Path& file) {
  const ConfigFile config(file);
  for (const auto& member : config.object().items()) load_member(settings_, &config, member.key(), member.value());
}

void Settings::load_object(const Json& object) {
  for (const auto& member : object.items()) load_member(settings_, nullptr, member.key(), member.value());
}

void Settings::set(const std::string& key, const std::string& text) {
  const Setting* setting = find(settings_, key);
  if (setting == nullptr) throw InputError(unknown_key(settings_, key));
  const auto value = setting->nullable && text == "null" ? Setting::Value() : parse(*setting, text);
  if (!value || !allows(*setting, *value)) throw InputError(bad_value(*setting, text));
  setting->set(*value);
}

void Settings::check() const {
  for (const Setting& setting : settings_)
    if (!allows(setting, setting.get())) throw InputError(bad_value(setting, to_text(setting.get())));
}

void Settings::require(const std::string& key) const {
  const Setting* setting = find(settings_, key);
  if (setting == nullptr) throw std::logic_error(unknown_key(settings_, key));
  const Setting::Value value = setting->get();
  if (std::holds_alternative<Setting::Null>(value) || to_text(value).empty())
    throw InputError(
        fmt::format("{} is not set; give {}, or put it in the config. {}", key, setting->flag(), setting->help));
}

Json Settings::to_json() const {
  Json json = Json::object();
  for (const Setting& setting : settings_) {
    Setting::Value value = setting.get();
    if (Path* path = path_in(value)) *path = std::filesystem::absolute(*path);
    at_dotted_key(json, setting.key) = value_to_json(value);
  }
  return json;
}

Setting& Settings::append(const std::string& key) {
  if (find(settings_, key) != nullptr) throw std::logic_error("the setting " + key + " is declared twice");
  settings_.emplace_back().key = key;
  return settings_.back();
}

}  // namespace myriad
