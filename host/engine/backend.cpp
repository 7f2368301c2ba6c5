#include "myriad/backend.hpp"

#include <fmt/core.h>

#include "engine/devices.hpp"
#include "myriad/error.hpp"

namespace myriad {

const Device& device_for(Backend backend) {
  if (backend == Backend::cpu) return cpu_device();
#if MYRIAD_CUDA
  static const FoundGpu gpu = find_cuda_device();
#else
  static const FoundGpu gpu{nullptr, "this program was built without CUDA, which needs nvcc"};
#endif
  if (gpu.device) return *gpu.device;
  if (backend == Backend::automatic) return cpu_device();
  throw InputError(fmt::format("backend is cuda, but no GPU was found ({}); use auto or cpu", gpu.why_not));
}

void require_memory(const Device& device, std::size_t bytes, const std::string& what) {
  if (const std::size_t free = device.free_bytes(); bytes > free) {
    throw OutOfMemory(fmt::format("{} need {:.2f} GB of memory, but the {} back end has {:.2f} GB free; use fewer",
                                  what, bytes / 1e9, to_string(device.backend()), free / 1e9));
  }
}

}  // namespace myriad
