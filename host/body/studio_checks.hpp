#pragma once
#include <span>

#include "myriad/body_tracker.hpp"

namespace myriad::body {

/// Each throws an InputError that names the camera at fault.
void check(const Studio& studio);
void check(const Studio& studio, std::span<const View> views);

}  // namespace myriad::body
