#pragma once
#include <vector>

#include "myriad/shared_cloud.hpp"
#include "objects.hpp"

namespace myriad::python {

using Particles = Typed<"myriad.data.Particles">;

/// The cloud's arrays for DLPack, with no copy. `names` has one for each field; further fields are left out.
Particles to_python(const SharedCloud& cloud, const std::vector<std::string>& names);

}  // namespace myriad::python
