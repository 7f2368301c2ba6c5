#pragma once
#include <string>

#include "myriad/backend.hpp"

namespace myriad {

const Device& cpu_device();

struct FoundGpu {
  const Device* device;
  std::string why_not;
};

/// The first GPU, or the reason why there is none that works. Only CUDA builds define it.
FoundGpu find_cuda_device();

}  // namespace myriad
