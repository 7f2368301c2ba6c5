#pragma once
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace myriad {

/// Sets a command's settings from the arguments after its name: first from the config file, then from the flags, left
/// to right. If they ask for help, sets nothing and returns the help.
std::optional<std::string> apply_flags(Command& command, const std::vector<std::string>& arguments);

}  // namespace myriad
