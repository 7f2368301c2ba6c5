#include "body/settings.hpp"

#include "settings/back_end.hpp"

namespace myriad {

void declare(Settings& settings, BodyTrackerSettings& tracker) {
  settings.add("particles", tracker.particles, "", {256, max_particles},
               "Poses in each layer. Without it, 2,048 on the CPU and 65,536 on a GPU.");
  settings.add("layers", tracker.layers, "", {1, 1000}, "Annealing layers a frame; 1 is a plain particle filter.");
  declare_back_end(settings, tracker);
  constexpr Range anywhere{-1e4, 1e4};
  settings.add("subject.x", tracker.subject.x, "m", anywhere,
               "Follow the person who starts nearest to this place. Without it, the one whom the cameras see best.");
  settings.add("subject.y", tracker.subject.y, "m", anywhere, "Its y. A coordinate that is left out does not count.");
  settings.add("subject.z", tracker.subject.z, "m", anywhere, "Its z.");
}

}  // namespace myriad
