#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/localize.hpp"
#include "formats/output_folder.hpp"
#include "localization/settings.hpp"
#include "simulation/recording.hpp"

namespace myriad {
namespace {

struct Options {
  LocalizeOutputOptions output{{"out/demo"}, 5};
  LocalizerSettings localizer;
};

void declare(Settings& settings, Options& options) {
  declare(settings, options.output);
  declare(settings, options.localizer);
}

void run(const Options& demo, const Settings& demo_settings) {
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

}  // namespace

Command demo_localize_command() {
  return {"demo localize", "Simulate a robot in a generated building, and find it from no initial pose.", run};
}

}  // namespace myriad
