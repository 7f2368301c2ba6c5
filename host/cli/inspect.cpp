#include <fmt/core.h>

#include "bags/inspection.hpp"
#include "bags/settings.hpp"
#include "cli/commands.hpp"
#include "myriad/error.hpp"

namespace myriad {
namespace {

struct InspectOptions {
  std::filesystem::path log;
  BagSettings bag;
};

void declare(Settings& settings, InspectOptions& options) {
  settings.add("log", options.log, "A ROS 1 or ROS 2 bag, or a CARMEN log.");
  declare(settings, options.bag);
}

void inspect(const InspectOptions& options, const Settings&) {
  if (options.log.empty()) throw InputError("give a bag or a CARMEN log, as in `myriad inspect LOG`");
  fmt::print("{}", inspection(options.log, options.bag));
}

}  // namespace

Command inspect_command() {
  Command command("inspect", "Show what a bag or a log holds, and what `localize` takes from it.", inspect);
  command.positional = "log";
  return command;
}

}  // namespace myriad
