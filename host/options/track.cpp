#include "options/track.hpp"

#include "body/settings.hpp"

namespace myriad {

void declare(Settings& settings, TrackOptions& options) {
  declare(settings, options.capture);
  settings.add("skeleton", options.skeleton, "A JSON skeleton in place of the built-in one.");
  settings.add("reference", options.reference, "A TRC or CSV file to score against. The tracker never sees it.");
  settings.add("duration", options.duration, "s", {0.001, 1e9}, "How long to track. Without it, to the end.");
  settings.add("print_poses", options.print_poses,
               "Print each pose as a line of JSON. All other output then goes to standard error.");
  declare(settings, options.output);
  declare(settings, options.tracker);
}

}  // namespace myriad
