#pragma once
#include <vector>

#include "cli/command.hpp"

namespace myriad {

Command simulate_localize_command();

/// In the order of `myriad --help`.
inline std::vector<Command> all_commands() {
  return {
      simulate_localize_command(),
  };
}

}  // namespace myriad
