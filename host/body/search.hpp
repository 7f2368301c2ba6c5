// Wide searches, for what following from frame to frame cannot reach.
#pragma once
#include <optional>

#include "body/annealer.hpp"
#include "body/sighting.hpp"

namespace myriad::body {

/// The pose that best fits a sighting in the annealer's frame. A `known` pose lends its proportions.
Pose find_pose(Annealer& annealer, const Sighting& sighting, const Studio& studio, const std::optional<Pose>& known);

/// The same, in far less time, for a body that is still turned about as it was in the `known` pose.
Pose catch_up(Annealer& annealer, const Sighting& sighting, Pose known);

/// Looks for one limb everywhere that it can go, and moves it if it fits clearly better there.
bool find_limb(Annealer& annealer, Pose& pose, const Anatomy::Limb& limb);

/// The best fit near a pose, with its build kept.
Pose touched_up(Annealer& annealer, const Pose& pose);

/// The same shape in space, facing the other way: silhouettes hardly tell the two apart.
Pose turned_round(const Anatomy& anatomy, const Pose& pose);

/// The same shape in space, with a limb and its mirror image in each other's places.
Pose exchanged(const Anatomy& anatomy, const Pose& pose, const Anatomy::Limb& limb);

}  // namespace myriad::body
