#include "cli/flags.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

// Slow to compile, so no other file includes it.
#include <CLI/CLI.hpp>
#include <map>

#include "myriad/error.hpp"
#include "settings/nearest.hpp"
#include "settings/value.hpp"

namespace myriad {
namespace {

std::string placeholder(const Setting& setting) {
  if (!setting.names.empty()) return fmt::format("{}", fmt::join(setting.names, "|"));
  if (setting.is<std::string>()) return "TEXT";
  if (setting.is<std::filesystem::path>()) return "PATH";
  if (setting.is<Addresses>()) return "NAME=ADDRESS,...";
  if (setting.is<Pose2>()) return "X,Y,YAW";
  return setting.is<std::vector<Setting::Count>>() ? "N,N,..." : "N";
}

std::string help_line(const Setting& setting) {
  std::vector<std::string> notes;
  if (!setting.unit.empty()) notes.push_back(setting.unit);
  if (const std::string shown = to_text(setting.default_value); !shown.empty() && shown != "null" && shown != "false")
    notes.push_back("default " + shown);
  return notes.empty() ? setting.help : fmt::format("{} ({})", setting.help, fmt::join(notes, "; "));
}

CLI::Option* add_flag(CLI::App& app, const Setting& setting) {
  CLI::Option* option = setting.is<bool>() ? app.add_flag(setting.flag())
                                           : app.add_option(setting.flag())->type_name(placeholder(setting));
  return option->description(help_line(setting))->take_all();
}

[[noreturn]] void refuse_extra(const Command& command, const std::string& argument) {
  if (!argument.starts_with('-'))
    throw InputError(fmt::format("\"{}\" follows no flag; see `myriad {} --help`", argument, command.name));
  std::vector<std::string> keys = {"set", "help"};
  for (const Setting& setting : command.settings.all()) keys.push_back(setting.key);
  const std::string typed = argument.substr(0, argument.find('='));
  Setting meant;
  meant.key = nearest(typed.substr(typed.starts_with("--") ? 2 : 1), keys);
  throw InputError(fmt::format("{} is not a flag of {}; the nearest is {}", typed, command.name, meant.flag()));
}

void apply_assignment(Settings& settings, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw InputError(fmt::format("--set {} has no value; give KEY=VALUE", assignment));
  settings.set(assignment.substr(0, equals), assignment.substr(equals + 1));
}

}  // namespace

std::optional<std::string> apply_flags(Command& command, const std::vector<std::string>& arguments) {
  CLI::App app(command.description, "myriad " + command.name);
  app.allow_extras();
  const bool takes_config = command.positional.empty();
  const CLI::Option* positional =
      takes_config
          ? app.add_option("CONFIG.json")->description("Settings, or an earlier run's summary.json. Flags override it.")
          : app.add_option("PATH")->description("The same as --" + command.positional + ".");
  std::map<const CLI::Option*, std::string> keys;
  if (!takes_config) keys[positional] = command.positional;
  for (const Setting& setting : command.settings.all())
    if (!setting.is_nested()) keys[add_flag(app, setting)] = setting.key;
  const CLI::Option* set =
      app.add_option("--set")
          ->type_name("KEY=VALUE")
          ->take_all()
          ->description(fmt::format("Any setting. `myriad config {} --markdown` lists them.", command.name));

  try {
    app.parse(std::vector(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return app.help();
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see `myriad {} --help`", error.what(), command.name));
  }

  const auto apply_in_order = [&] {
    std::map<const CLI::Option*, std::size_t> uses;
    for (const CLI::Option* option : app.parse_order()) {
      const std::string& text = option->results().at(uses[option]++);
      // CLI11 takes whatever follows a flag as its value, even the next flag.
      if (text.starts_with("--"))
        throw InputError(fmt::format("{} has no value; give {}", option->get_name(), option->get_type_name()));
      if (option == set) apply_assignment(command.settings, text);
      if (keys.contains(option)) command.settings.set(keys[option], text);
    }
  };
  // A faulty flag comes first, since the words that it leaves over would be taken for a config file.
  apply_in_order();
  for (const std::string& extra : app.remaining())
    if (extra != "--") refuse_extra(command, extra);
  if (takes_config && positional->count() > 0) {
    command.settings.load(positional->results().front());
    apply_in_order();
  }
  return std::nullopt;
}

}  // namespace myriad
