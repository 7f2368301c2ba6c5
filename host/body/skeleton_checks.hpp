#pragma once
#include "body/anatomy.hpp"

namespace myriad::body {

/// Throws an InputError unless the skeleton's entries and counts are fit to be dealt out.
void check_entries(const Skeleton& skeleton);

/// Throws an InputError unless it then stands as skeletons must: along +y, as tall as it says, with its left at +x.
void check_stance(const Anatomy& anatomy);

}  // namespace myriad::body
