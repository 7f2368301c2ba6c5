#pragma once
#include <cstdint>

#include "myriad/engine/resampling.hpp"

namespace myriad::engine {

/// Returns once the work is queued. Only CUDA builds define it.
void find_ancestors_on_gpu(const Cloud<0>& cloud, const Draws& draws, std::int64_t* ancestors);

}  // namespace myriad::engine
