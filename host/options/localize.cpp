#include "options/localize.hpp"

#include "bags/settings.hpp"
#include "localization/settings.hpp"

namespace myriad {

void declare(Settings& settings, LocalizeOutputOptions& output) {
  declare(settings, static_cast<OutputOptions&>(output));
  settings.add("video_speed", output.video_speed, "", {0.1, 1000}, "Seconds of log in a second of video.");
}

void declare(Settings& settings, LocalizeOptions& options) {
  settings.add("map", options.map, "A ROS map's YAML file.");
  settings.add("log", options.log, "A ROS 1 or ROS 2 bag, or a CARMEN log.");
  settings.add("reference", options.reference, "A TUM trajectory to score against. The filter never sees it.");
  settings.add("start", options.start, "s", {0, 1e9}, "Where to begin, counted from the log's first scan.");
  settings.add("duration", options.duration, "s", {0, 1e9}, "How much of the log to take from there.");
  declare(settings, options.bag);
  declare(settings, options.output);
  declare(settings, options.localizer);
}

}  // namespace myriad
