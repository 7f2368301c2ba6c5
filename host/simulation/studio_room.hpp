#pragma once
#include "simulation/dice.hpp"
#include "simulation/mesh.hpp"

namespace myriad {

/// A square room about the origin, with mats on its floor. Its furniture stands along the walls, and leaves a circle
/// of `clear_radius` free. Some things have nearly the colours of the subject's clothes and skin.
Mesh furnish_room(double clear_radius, double height, Dice& dice);

}  // namespace myriad
