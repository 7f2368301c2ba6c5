#include "engine/resample_gpu.hpp"
#include "myriad/engine/cuda_check.cuh"

namespace myriad::engine {
namespace {

__global__ void search(const Cloud<0> cloud, const Draws draws, std::int64_t* ancestors) {
  const std::uint32_t draw = blockIdx.x * blockDim.x + threadIdx.x;
  if (draw < draws.count) ancestors[draw] = find_ancestors<1>(cloud, draws, draw, all_tiles(cloud))[0];
}

}  // namespace

void find_ancestors_on_gpu(const Cloud<0>& cloud, const Draws& draws, std::int64_t* ancestors) {
  constexpr std::uint32_t threads = 128;
  search<<<(draws.count + threads - 1) / threads, threads>>>(cloud, draws, ancestors);
  check(cudaGetLastError());
}

}  // namespace myriad::engine
