#pragma once
#include <span>

#include "body/anatomy.hpp"

namespace myriad::body {

/// Inverse kinematics: a pose near `start`, within the limits, that brings the nodes close to their targets. A target
/// of NaN is left out. Only the fields for which `free` is 1 change.
Pose reach(const Anatomy& anatomy, Pose start, const Nodes& targets, const Fields& free, int rounds);

}  // namespace myriad::body
