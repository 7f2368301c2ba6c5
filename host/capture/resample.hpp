#pragma once
#include "myriad/body_motion.hpp"

namespace myriad {

/// A motion at even times from 0, as BVH and TRC need. Poses are interpolated. A frame has the status of the nearest
/// tracked one, or is lost if that is over a quarter of a second away.
BodyMotion resampled(const BodyMotion& motion, double fps);

}  // namespace myriad
