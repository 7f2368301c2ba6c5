// Launches. All work goes to the default stream, so that copies and passes keep their order.
#pragma once
#include "myriad/engine/cuda_check.cuh"
#include "myriad/engine/cuda_kernels.cuh"
#include "myriad/engine/executors.hpp"

namespace myriad::engine {

template <class M>
void CudaExecutor<M>::run(const Pass<M>& pass, const CloudOf<M>& in, const CloudOf<M>& out) const {
  constexpr bool overlaps = !is_wide<dimension<M>>;
  const auto run_tiles = gpu::is_usual(pass) ? gpu::run_tiles<M, overlaps> : gpu::run_tiles<M, false>;
  run_tiles<<<tiles_for(out.count), gpu::tile_threads>>>(pass, in, out);
  constexpr int combine_threads = gpu::combine_threads<M>;
  gpu::combine_tiles<M><<<1, combine_threads>>>(pass, in, out);
  check(cudaGetLastError());
}

template <class M>
void CudaExecutor<M>::run(const Pass<M>& pass, Span<Member<M>> members, const CloudOf<M>& in,
                          const CloudOf<M>& out) const {
  if constexpr (runs_in_banks<M>) {
    const auto run_tiles = gpu::is_usual(pass) ? gpu::run_bank<M, true> : gpu::run_bank<M, false>;
    run_tiles<<<dim3(tiles_for(out.count), members.size), gpu::tile_threads>>>(pass, members, in, out);
    gpu::combine_bank<M><<<(members.size + gpu::warp - 1) / gpu::warp, gpu::warp>>>(pass, members, in, out);
    check(cudaGetLastError());
  }
}

template <class M>
void CudaExecutor<M>::sample(const CloudOf<M>& cloud, const Draws& draws, Span<Link<dimension<M>>> links,
                             StateOf<M>* states) const {
  const std::uint32_t blocks = (draws.count + gpu::sample_threads - 1) / gpu::sample_threads;
  gpu::sample<M><<<blocks, gpu::sample_threads>>>(cloud, draws, links, states);
  check(cudaGetLastError());
}

}  // namespace myriad::engine
