#pragma once
#include <string>
#include <vector>

#include "cli/command.hpp"

namespace myriad {

/// Runs the command that the arguments name, or else returns the text that they ask for: help, the version or a
/// config. Of commands that share a first word, that word alone names the first. Throws InputError for wrong usage.
std::string run_command_line(std::vector<Command> commands, std::vector<std::string> arguments);

}  // namespace myriad
