#pragma once
#include "myriad/formats/bvh.hpp"

namespace myriad {

/// An adult of 1.75 m stands, lunges, kicks up to a handstand, splits the legs and comes down. In metres, with Y up.
BvhClip handstand_clip();

/// Two steps of the same adult along +z, which end in the pose that they start from.
BvhClip stride_clip();

}  // namespace myriad
