#include "options/output.hpp"

namespace myriad {

void declare(Settings& settings, OutputOptions& output) {
  settings.add("out", output.out, "The folder for the results.");
  settings.add("video", output.video, "Also write run.mp4.");
  settings.add("show", output.show, "Open a window with what run.mp4 would hold. Closing it stops the run.");
  settings.add("quiet", output.quiet, "Print nothing but warnings and errors.");
}

}  // namespace myriad
