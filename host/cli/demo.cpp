#include <fmt/core.h>

#include "body/settings.hpp"
#include "cli/commands.hpp"
#include "cli/localize.hpp"
#include "cli/simulate_track.hpp"
#include "cli/track.hpp"
#include "formats/output_folder.hpp"
#include "localization/settings.hpp"
#include "simulation/recording.hpp"

namespace myriad {
namespace {

struct RobotDemo {
  LocalizeOutputOptions output{{"out/demo"}, 5};
  LocalizerSettings localizer;
};

void declare(Settings& settings, RobotDemo& options) {
  declare(settings, options.output);
  declare(settings, options.localizer);
}

void demo_localize(const RobotDemo& demo, const Settings& demo_settings) {
  demo_settings.require("out");
  // Each seed has its own folder, so that a run that fails leaves the inputs of an earlier one as they were.
  const std::filesystem::path inputs = demo.output.out / fmt::format("building-{}", demo.localizer.seed);
  OutputFolder folder(inputs);
  record_simulation(folder, demo.localizer.seed);
  folder.commit();
  if (!demo.output.quiet) fmt::print("Demo:     a simulated robot in a generated building, in {}\n", inputs.string());

  LocalizeOptions options{.map = inputs / "map.yaml",
                          .log = inputs / "log.clf",
                          .reference = inputs / "truth.tum",
                          .output = demo.output,
                          .localizer = demo.localizer};
  Settings settings;
  declare(settings, options);
  localize(options, settings);
}

struct BodyDemo {
  OutputOptions output{.out = "out/demo/track", .video = true};
  BodyTrackerSettings tracker;
};

void declare(Settings& settings, BodyDemo& options) {
  declare(settings, options.output);
  declare(settings, options.tracker);
}

void demo_track(const BodyDemo& demo, const Settings& demo_settings) {
  demo_settings.require("out");
  const std::filesystem::path inputs = demo.output.out / fmt::format("studio-{}", demo.tracker.seed);
  if (!demo.output.quiet) fmt::print("Demo:     a generated handstand before four cameras, in {}\n", inputs.string());
  simulate_track({.out = inputs, .quiet = demo.output.quiet, .studio{.seed = demo.tracker.seed}});

  TrackOptions options{.capture{inputs / "calibration.toml", inputs / "videos", inputs / "backgrounds"},
                       .reference = inputs / "reference.csv",
                       .output = demo.output,
                       .tracker = demo.tracker};
  Settings settings;
  declare(settings, options);
  track(options, settings);
}

/// The body's demo takes the robot's output settings, seed and back end.
void demo_all(const RobotDemo& robot, const Settings& settings) {
  demo_localize(robot, settings);
  const LocalizerSettings& shared = robot.localizer;
  BodyDemo body{robot.output, {.seed = shared.seed, .backend = shared.backend, .threads = shared.threads}};
  body.output.out /= "track";
  body.output.video = true;
  if (!body.output.quiet) fmt::print("\n");
  demo_track(body, settings);
}

}  // namespace

Command demo_all_command() {
  return {"demo all", "Show both jobs, on simulated data. `myriad demo` is the same.", demo_all};
}

Command demo_track_command() {
  return {"demo track", "Render a generated handstand to four cameras, and capture its motion.", demo_track};
}

Command demo_localize_command() {
  return {"demo localize", "Simulate a robot in a generated building, and find it from no initial pose.",
          demo_localize};
}

}  // namespace myriad
