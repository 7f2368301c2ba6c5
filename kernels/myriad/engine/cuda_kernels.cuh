// The loops of a pass on a GPU: a tile to a block, four particles to a thread.
#pragma once
#include <cstdint>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

#include "myriad/engine/combine.hpp"

namespace myriad::engine::gpu {

inline constexpr int items = 4, tile_threads = tile_size / items;
inline constexpr int sample_threads = 128, warp = 32;

/// The moments of a wide state need the registers and the shared memory that a smaller block leaves.
template <class M>
inline constexpr int combine_threads = dimension<M> <= 4 ? 1024 : 128;

/// A thread's share of an array, moved in one instruction.
template <class T>
struct alignas(items * sizeof(T)) Share {
  T item[items];
};

template <class T>
__device__ Share<T>& share_at(T* first) {
  return *reinterpret_cast<Share<T>*>(first);
}

struct Plus {
  template <class T>
  __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

struct Best {
  __device__ Rank operator()(Rank a, Rank b) const { return a | b; }
};

/// The index that ranks first in the block, for all its threads. It is a barrier too.
template <int Threads>
__device__ std::uint32_t best_in_block(Rank mine) {
  using Reduce = cub::BlockReduce<Rank, Threads>;
  __shared__ typename Reduce::TempStorage storage;
  __shared__ std::uint32_t index;
  const Rank best = Reduce(storage).Reduce(mine, Best{});
  if (threadIdx.x == 0) index = best.index();
  __syncthreads();
  return index;
}

/// `find_tile` over all tiles by a whole warp, 32 probes a round.
template <int D>
__device__ std::uint32_t find_tile_by_warp(const Cloud<D>& cloud, std::uint64_t target) {
  const std::uint32_t tiles = tiles_for(cloud.count);
  std::uint32_t first = 0;
  for (std::uint32_t span = tiles; span > 1;) {
    span = (span + 31) / 32;
    const std::uint32_t probe = first + span * (threadIdx.x % 32);
    first += span * (__popc(__ballot_sync(~0U, probe < tiles && cloud.tile_start[probe] <= target)) - 1);
  }
  return first;
}

/// The tiles that hold the ancestors of this block's particles.
template <int D>
__device__ TileRange source_tiles(const Cloud<D>& in, const Draws& draws) {
  __shared__ std::uint32_t ends[2];
  if (!draws.are_sorted()) return all_tiles(in);
  if (const std::uint32_t end = threadIdx.x / warp; end < 2) {
    const std::uint32_t draw = blockIdx.x * tile_size + end * (tile_size - 1);
    const std::uint32_t tile = find_tile_by_warp(in, target_of(in, draws, draw));
    if (threadIdx.x % 32 == 0) ends[end] = tile;
  }
  __syncthreads();
  return {ends[0], ends[1]};
}

/// Most passes are of this kind. It has a kernel of its own, in which no branch parts a thread's particles, so that
/// their work overlaps.
template <class M>
MYRIAD_FN bool is_usual(const Pass<M>& pass) {
  return pass.draws.scheme == Resampling::systematic && pass.motion == Motion::model && pass.measures;
}

template <class M, bool Usual>
__device__ __forceinline__ void run_tile(const Pass<M>& pass, const CloudOf<M>& in, const CloudOf<M>& out) {
  if (Usual && !is_usual(pass)) return;  // Never taken. Unless `Pass` is large, nvcc learns from it.
  constexpr int size = dimension<M>;
  constexpr int unrolled = is_wide<size> ? 1 : items;  // Registers hold four narrow particles, or one wide one.
  using Scan = cub::BlockScan<std::uint32_t, tile_threads, cub::BLOCK_SCAN_WARP_SCANS>;
  // Raking takes a third of the instructions, but shared memory for every thread's moments.
  constexpr auto method = size <= 4 ? cub::BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY : cub::BLOCK_REDUCE_WARP_REDUCTIONS;
  using Reduce = cub::BlockReduce<Moments<float, size>, tile_threads, method>;
  __shared__ typename Scan::TempStorage scan_storage;
  __shared__ typename Reduce::TempStorage reduce_storage;
  __shared__ std::uint32_t tile_invalid;
  if (threadIdx.x == 0) tile_invalid = 0;
  const std::uint32_t first = blockIdx.x * tile_size + threadIdx.x * items;

  FieldsOf<M> fields[items]{};
  Share<float> carried{};
  if (resamples(pass, in)) {
    const auto ancestors = find_ancestors<items>(in, pass.draws, first, source_tiles(in, pass.draws));
#pragma unroll unrolled
    for (int k = 0; k < items; ++k) {
      fields[k] = in.particle(ancestors[k]);
      if (Usual || pass.diffusion.parts == 0) continue;
      cross(pass, in, first + k, [&](int d, float value) { fields[k][d] = value; });
    }
  } else if (carries_weights(pass, in)) {
    for (int d = 0; d < size; ++d) {
      const Share<float> field = share_at(in.field(d) + first);
      for (int k = 0; k < items; ++k) fields[k][d] = field.item[k];
    }
    carried = share_at(in.log2_weight + first);
    for (float& weight : carried.item) weight += carry_offset(in, blockIdx.x);
  }

  Weights<float> weights[items];
  std::uint32_t invalid = 0;
  bool explains = false;
#pragma unroll unrolled
  for (int k = 0; k < items; ++k) {
    fields[k] = moved(pass, Random<float>(pass.draws.noise, first + k, pass.draws.count), fields[k]);
    weights[k] = weigh(pass, first + k, fields[k], carried.item[k]);
    invalid += weights[k].invalid > 0;
    explains |= weights[k].measured > -infinity;
  }
  for (int d = 0; d < size; ++d) {
    Share<float> field;
    for (int k = 0; k < items; ++k) field.item[k] = fields[k][d];
    share_at(out.field(d) + first) = field;
  }

  const bool rejected = !__syncthreads_or(explains);
  if (invalid > 0) atomicAdd(&tile_invalid, invalid);
  Share<float> log2_weight;
  Rank rank;
  for (int k = 0; k < items; ++k) {
    log2_weight.item[k] = rejected ? weights[k].predicted : weights[k].measured;
    rank = rank | Rank::of(rejected, log2_weight.item[k], first + k);
  }
  share_at(out.log2_weight + first) = log2_weight;
  // The barrier in here makes the block's stores visible to all its threads.
  const std::uint32_t best = best_in_block<tile_threads>(rank);
  const float heaviest = out.log2_weight[best];
  const FieldsOf<M> centre = out.particle(best);

  Moments<float, size> moments{};
  Share<std::uint32_t> cdf;
#pragma unroll unrolled
  for (int k = 0; k < items; ++k) {
    cdf.item[k] =
        __float2uint_rz(tally(pass.model, fields[k], log2_weight.item[k], exponent_for(heaviest), centre, moments));
  }
  std::uint32_t sum;
  Scan(scan_storage).InclusiveSum(cdf.item, cdf.item, sum);
  share_at(out.cdf + first) = cdf;
  moments = Reduce(reduce_storage).Reduce(moments, Plus{});
  if (threadIdx.x == 0) out.tiles[blockIdx.x] = {heaviest, centre, moments, sum, tile_invalid, rejected};
}

template <class M, bool Usual>
__global__ __launch_bounds__(tile_threads) void run_tiles(const __grid_constant__ Pass<M> pass, const CloudOf<M> in,
                                                          const CloudOf<M> out) {
  run_tile<M, Usual>(pass, in, out);
}

/// A row of blocks for each filter.
template <class M, bool Usual>
__global__ __launch_bounds__(tile_threads) void run_bank(const __grid_constant__ Pass<M> pass,
                                                         const Span<Member<M>> members, const CloudOf<M> in,
                                                         const CloudOf<M> out) {
  run_tile<M, Usual>(members[blockIdx.y].own(pass), in.of_filter(blockIdx.y), out.of_filter(blockIdx.y));
}

/// A bank's filters have few tiles, so each gets one thread.
template <class M>
__global__ void combine_bank(const __grid_constant__ Pass<M> pass, const Span<Member<M>> members, const CloudOf<M> in,
                             const CloudOf<M> out) {
  const std::uint32_t k = blockIdx.x * blockDim.x + threadIdx.x;
  if (k < members.size) combine(members[k].own(pass), in.of_filter(k), out.of_filter(k));
}

template <class M>
__global__ __launch_bounds__(combine_threads<M>) void combine_tiles(const __grid_constant__ Pass<M> pass,
                                                                    const CloudOf<M> in, const CloudOf<M> out) {
  constexpr int threads = combine_threads<M>;
  using Scan = cub::BlockScan<std::uint64_t, threads, cub::BLOCK_SCAN_WARP_SCANS>;
  using Reduce = cub::BlockReduce<Totals<float, dimension<M>>, threads>;
  __shared__ typename Scan::TempStorage scan_storage;
  __shared__ typename Reduce::TempStorage reduce_storage;
  const std::uint32_t tiles = tiles_for(out.count);

  // Neighbouring threads take neighbouring tiles, so that a warp's loads share their cache lines.
  Rank rank;
  for (std::uint32_t t = threadIdx.x; t < tiles; t += threads) rank = rank | heaviest_tile(out, t, t + 1);
  const Tile<dimension<M>> top = out.tiles[best_in_block<threads>(rank)];

  Totals<float, dimension<M>> totals{};
  std::uint64_t placed = 0;
  for (std::uint32_t first = 0; first < tiles; first += threads) {
    const std::uint32_t t = first + threadIdx.x, end = min(t + 1, tiles);
    const auto mine = sum_tiles<float>(pass.model, out, top, t, end);
    totals = totals + mine;
    std::uint64_t start, mass;
    Scan(scan_storage).ExclusiveSum(mine.mass, start, mass);
    place_tiles(out, placed + start, t, end);
    placed += mass;
    __syncthreads();  // The next round reuses the scan's storage.
  }
  totals = Reduce(reduce_storage).Reduce(totals, Plus{});
  if (threadIdx.x == 0) summarize(pass, in, out, top, totals);
}

template <class M>
__global__ void sample(const CloudOf<M> cloud, const Draws draws, const Span<Link<dimension<M>>> links,
                       StateOf<M>* states) {
  const std::uint32_t draw = blockIdx.x * sample_threads + threadIdx.x;
  if (draw >= draws.count) return;
  std::uint32_t particle = find_ancestors<1>(cloud, draws, draw, all_tiles(cloud))[0];
  for (std::uint32_t k = 0; k < links.size; ++k) particle = links[k].ancestor_of(particle);
  states[draw] = bytes_as<StateOf<M>>((links.size > 0 ? links[links.size - 1].in : cloud).particle(particle));
}

}  // namespace myriad::engine::gpu
