#include "engine/devices.hpp"
#include "myriad/engine/cuda_check.cuh"

namespace myriad {
namespace {

using engine::check;

__global__ void probe() {}

class Gpu final : public Device {
 public:
  Backend backend() const override { return Backend::cuda; }

  std::string name() const override {
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, 0));
    return properties.name;
  }

  std::size_t free_bytes() const override {
    std::size_t free = 0, total = 0;
    check(cudaMemGetInfo(&free, &total));
    return free;
  }

  void* allocate(std::size_t bytes) const override {
    void* memory = nullptr;
    const cudaError_t status = cudaMalloc(&memory, bytes);
    if (status == cudaErrorMemoryAllocation) {
      cudaGetLastError();  // Clears it, or the next launch would be blamed.
      return nullptr;
    }
    check(status);
    return memory;
  }

  void release(void* memory) const noexcept override { cudaFree(memory); }

  void copy(void* to, const void* from, std::size_t bytes) const override {
    check(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
  }
};

}  // namespace

FoundGpu find_cuda_device() {
  // Loading a kernel fails without a driver, without a device, and on a device that we were not built for.
  cudaFuncAttributes attributes{};
  const cudaError_t status = cudaFuncGetAttributes(&attributes, probe);
  if (status == cudaErrorInsufficientDriver) return {nullptr, "the NVIDIA driver is missing, or older than this CUDA"};
  if (status != cudaSuccess) return {nullptr, cudaGetErrorString(status)};
  static const Gpu gpu{};
  return {&gpu, {}};
}

}  // namespace myriad
