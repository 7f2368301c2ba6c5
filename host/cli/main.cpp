#include <iostream>

#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "myriad/error.hpp"
#include "settings/credentials.hpp"

int main(int argc, char** argv) {
  try {
    std::cout << myriad::run_command_line(myriad::all_commands(), {argv + 1, argv + argc});
    if (!std::cout.flush()) throw std::runtime_error("cannot write to standard output");
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "myriad: " << myriad::without_credentials(error.what()) << '\n';
    return dynamic_cast<const myriad::InputError*>(&error) != nullptr ? 2 : 1;
  }
}
