#pragma once
#include <string>
#include <variant>

#include "myriad/backend.hpp"

namespace myriad {

const Device& cpu_device();

/// The first GPU, or the reason why there is none that works. Only CUDA builds define it.
std::variant<const Device*, std::string> find_cuda_device();

}  // namespace myriad
