#include <fmt/format.h>

#include "cli/commands.hpp"
#include "formats/output_folder.hpp"
#include "simulation/recording.hpp"

namespace myriad {
namespace {

struct Options {
  std::filesystem::path out = "out/simulation";
  std::uint64_t seed = 1;
  double duration = default_tour_seconds;
  bool quiet = false;
  RobotSettings robot;
};

void declare(Settings& settings, Options& options) {
  settings.add("out", options.out, "The folder for map.yaml, map.pgm, log.clf and truth.tum.");
  settings.add("seed", options.seed, "Chooses the building, the people and the noise.");
  settings.add("duration", options.duration, "s", {0.1, 86400}, "How long the robot drives, lap after lap.");
  settings.add("quiet", options.quiet, "Print nothing but errors.");
  declare(settings, options.robot);
}

void run(const Options& options, const Settings& settings) {
  settings.require("out");
  OutputFolder folder(options.out);
  const Recording recording = record_simulation(folder, options.seed, options.duration, options.robot);
  folder.commit();
  if (options.quiet) return;
  fmt::print("Simulated {} scans over {:.1f} m, from the pose {:.3f},{:.3f},{:.3f}.\n", recording.scans,
             recording.metres, recording.start.x, recording.start.y, recording.start.yaw);
  fmt::print("Wrote map.yaml, map.pgm, log.clf and truth.tum in {}\n", options.out.string());
}

}  // namespace

Command simulate_localize_command() {
  return {"simulate localize", "Write the map of a generated building, a robot's log in it, and the true path.", run};
}

}  // namespace myriad
