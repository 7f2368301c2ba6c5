#pragma once
#include <functional>
#include <memory>
#include <string>

#include "settings/settings.hpp"

namespace myriad {

/// One thing that the program does. Its flags, its help and its `myriad config` all come from its settings.
struct Command {
  /// `declare(Settings&, Options&)` must exist. `work` gets the options as the user set them, and the settings that are
  /// bound to them, for `require` and `to_json`.
  template <class Options>
  Command(std::string name, std::string description, void (*work)(const Options&, const Settings&))
      : name(std::move(name)), description(std::move(description)) {
    const auto options = std::make_shared<Options>();
    declare(settings, *options);
    run = [work, options](const Settings& bound) { work(*options, bound); };
  }

  std::string name;         ///< One word or two, such as "simulate localize".
  std::string description;  ///< One line.
  std::string positional;   ///< The key that an argument with no flag sets. If none, that argument is a config file.
  Settings settings;
  std::function<void(const Settings&)> run;
};

}  // namespace myriad
