#include "cli/program.hpp"

#include <iostream>

#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "myriad/error.hpp"
#include "settings/credentials.hpp"

namespace myriad {

int run_program(const std::vector<std::string>& arguments) {
  try {
    std::cout << run_command_line(all_commands(), arguments);
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "myriad: " << without_credentials(error.what()) << '\n';
    return dynamic_cast<const InputError*>(&error) != nullptr ? 2 : 1;
  }
}

}  // namespace myriad
