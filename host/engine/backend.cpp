#include "myriad/backend.hpp"

#include <fmt/core.h>

#include "engine/devices.hpp"
#include "myriad/error.hpp"

namespace myriad {

const Device& device_for(Backend backend, [[maybe_unused]] bool has_cuda_code) {
  if (backend == Backend::cpu) return cpu_device();
  FoundGpu gpu{nullptr, "this program was built without CUDA, which needs nvcc"};
#if MYRIAD_CUDA
  if (has_cuda_code) {
    static const FoundGpu found = find_cuda_device();
    gpu = found;
  }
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
