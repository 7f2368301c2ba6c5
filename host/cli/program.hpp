#pragma once
#include <string>
#include <vector>

namespace myriad {

/// The whole of `myriad`: runs a command, prints its output or its error, and returns the exit status.
int run_program(const std::vector<std::string>& arguments);

}  // namespace myriad
