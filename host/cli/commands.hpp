#pragma once
#include <vector>

#include "cli/command.hpp"

namespace myriad {

Command demo_all_command();
Command demo_localize_command();
Command demo_track_command();
Command localize_command();
Command inspect_command();
Command track_command();
Command contour_command();
Command filter_command();
Command simulate_localize_command();
Command simulate_track_command();
Command bench_all_command();
Command bench_engine_command();
Command bench_localize_command();
Command bench_track_command();
Command config_localize_command();

/// In the order of `myriad --help`.
inline std::vector<Command> all_commands() {
  return {
      demo_all_command(),          demo_localize_command(),  demo_track_command(),      localize_command(),
      inspect_command(),           track_command(),          contour_command(),         filter_command(),
      simulate_localize_command(), simulate_track_command(), bench_all_command(),       bench_engine_command(),
      bench_localize_command(),    bench_track_command(),    config_localize_command(),
  };
}

}  // namespace myriad
