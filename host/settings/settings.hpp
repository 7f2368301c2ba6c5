#pragma once
#include <optional>
#include <type_traits>
#include <utility>

#include "settings/setting.hpp"

namespace myriad {

/// Binds keys to the members of plain structs, whose initialisers are the defaults. Beside each struct stands
///
///     void declare(Settings& settings, Sensor& sensor) {
///       settings.add("sensor.sigma", sensor.sigma, "m", {0.01, 2}, "How far a beam may end from a wall.");
///     }
///
/// and files, flags, range checks, the schema and the manual all follow from that. A dotted key is a nested object in
/// JSON. A member may be any type of Setting::Value, an enum, or a std::optional of one; it must outlive the Settings.
/// Every refusal is an InputError that names the key, the value and the remedy.
class Settings {
  template <class T>
  using WithoutOptional = typename decltype(std::optional(std::declval<T>()))::value_type;

 public:
  /// A number, a count or a list of counts.
  template <class T>
  void add(const std::string& key, T& member, const std::string& unit, Range range, const std::string& help) {
    using Plain = WithoutOptional<T>;
    Setting& setting = bind(
        key, member, help, [](const Plain& plain) { return Setting::Value(std::in_place_type<Plain>, plain); },
        [](const Setting::Value& value) { return std::get<Plain>(value); });
    setting.unit = unit;
    setting.range = range;
  }

  /// A switch, a text, a path, a pose, addresses, a matrix, names or a seed.
  template <class T>
  void add(const std::string& key, T& member, const std::string& help) {
    add(key, member, std::is_same_v<WithoutOptional<T>, Pose2> ? "m, m, rad" : "", {}, help);
  }

  /// An enum, as in `add("backend", backend, {{"cpu", Backend::cpu}, {"cuda", Backend::cuda}}, "Where to run.")`.
  template <class T>
  void add(const std::string& key, T& member, const std::vector<std::pair<std::string, WithoutOptional<T>>>& choices,
           const std::string& help) {
    const auto to_name = [choices](WithoutOptional<T> chosen) -> Setting::Value {
      for (const auto& choice : choices)
        if (choice.second == chosen) return choice.first;
      return std::to_string(static_cast<int>(chosen));  // For check() to refuse.
    };
    const auto from_name = [choices](const Setting::Value& name) {
      for (const auto& choice : choices)
        if (choice.first == std::get<std::string>(name)) return choice.second;
      return WithoutOptional<T>{};
    };
    Setting& setting = bind(key, member, help, to_name, from_name);
    for (const auto& choice : choices) setting.names.push_back(choice.first);
  }

  /// Reads a JSON config, or a run's summary.json. Paths in it are relative to it.
  void load(const std::filesystem::path& file);

  /// The same from an object in memory. Paths stay as they are.
  void load_object(const Json& object);

  /// Sets one key from text as typed on a command line.
  void set(const std::string& key, const std::string& text);

  /// Refuses a member that a C++ caller has put out of range.
  void check() const;

  /// Refuses a setting that is still null or an empty path.
  void require(const std::string& key) const;

  /// Every value, with absolute paths: a config that repeats the run.
  Json to_json() const;

  const std::vector<Setting>& all() const { return settings_; }

 private:
  template <class T>
  Setting& bind(const std::string& key, T& member, const std::string& help, const auto& to_value,
                const auto& from_value) {
    Setting& setting = append(key);
    setting.help = help;
    setting.nullable = !std::is_same_v<T, WithoutOptional<T>>;
    setting.type = to_value(WithoutOptional<T>{});
    setting.get = [&member, to_value] {
      const std::optional<WithoutOptional<T>> held = member;
      return held ? to_value(*held) : Setting::Value();
    };
    setting.set = [&member, from_value](const Setting::Value& value) {
      member = std::holds_alternative<Setting::Null>(value) ? T{} : T(from_value(value));
    };
    setting.default_value = setting.get();
    return setting;
  }

  Setting& append(const std::string& key);

  std::vector<Setting> settings_;
};

/// The argument, once its values are known to be in range: for a constructor's initialiser list.
template <class Struct>
Struct checked(Struct values) {
  Settings settings;
  declare(settings, values);
  settings.check();
  return values;
}

}  // namespace myriad
