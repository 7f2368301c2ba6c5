#include "localization/fill_ranges.hpp"
#include "myriad/engine/cuda_check.cuh"

namespace myriad {
namespace {

__global__ void fill_lines(const RangeTable table, const WallGaps gaps) {
  const std::uint32_t line = blockIdx.x * blockDim.x + threadIdx.x;
  if (line < table.lines()) table.fill(gaps, blockIdx.y, line);
}

}  // namespace

void fill_ranges_on_gpu(const RangeTable& table, const WallGaps& gaps) {
  constexpr std::uint32_t threads = 128;
  fill_lines<<<dim3((table.lines() + threads - 1) / threads, table.headings()), threads>>>(table, gaps);
  engine::check(cudaGetLastError());
}

}  // namespace myriad
