#include <vector>

#include "cli/program.hpp"
#include "threads.hpp"

namespace myriad::python {

NB_MODULE(_command, module) {
  module.def(
      "run",
      [](const nb::typed<nb::list, nb::bytes>& arguments) {
        std::vector<std::string> words;
        for (const nb::handle argument : arguments) words.emplace_back(nb::cast<nb::bytes>(argument).c_str());
        return without_gil([&] { return run_program(words); });
      },
      "arguments"_a, "Runs the `myriad` command, and returns its exit status.");
}

}  // namespace myriad::python
