#pragma once
#include "myriad/contour_tracker.hpp"
#include "settings/back_end.hpp"

namespace myriad {

inline void declare(Settings& settings, ContourSettings& tracker) {
  settings.add("particles", tracker.particles, "", {256, max_particles},
               "Outlines tried in each frame. Without it, 8,192 on the CPU and 262,144 on a GPU.");
  settings.add("edge_weight", tracker.edge_weight, "", {0, 1000}, "How many independent normals the edges count as.");
  settings.add("colour_weight", tracker.colour_weight, "", {0, 1000},
               "The log likelihood of having the object's colours all over the inside, and none outside.");
  settings.add("reseed", tracker.reseed, "", {0, 1},
               "The share of particles that start afresh from colour while the outline is lost.");
  settings.add("adaptation", tracker.adaptation, "", {0, 1}, "How much of its colours each frame renews.");
  declare_back_end(settings, tracker);
}

}  // namespace myriad
