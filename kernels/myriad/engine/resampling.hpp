// Each new particle searches for its ancestor, so peaked weights cost no more than flat ones.
#pragma once
#include <array>
#include <cstdint>

#include "myriad/engine/cloud.hpp"
#include "myriad/engine/scheme.hpp"
#include "myriad/random.hpp"

namespace myriad::engine {

/// `value` times `fraction` / 2^64, rounded down.
MYRIAD_FN std::uint64_t part_of(std::uint64_t value, std::uint64_t fraction) {
#ifdef __CUDA_ARCH__
  return __umul64hi(value, fraction);
#else
  return static_cast<__uint128_t>(value) * fraction >> 64;
#endif
}

/// Where the new particles fall along the total weight, as fractions of 2^64. The schemes differ in this alone.
struct Draws {
  Resampling scheme;
  std::uint32_t count;
  Noise noise;
  std::uint64_t stride = UINT64_MAX / count;
  std::uint64_t offset = part_of(stride, uniform(0));

  MYRIAD_FN void reseed(std::uint64_t seed) {
    noise.seed = seed;
    offset = part_of(stride, uniform(0));
  }

  MYRIAD_FN bool are_sorted() const { return scheme != Resampling::multinomial; }

  MYRIAD_FN std::uint64_t fraction(std::uint32_t draw) const {
    draw = min(draw, count - 1);  // The padding of the last tile repeats the last draw.
    if (scheme == Resampling::systematic) return draw * stride + offset;
    return scheme == Resampling::stratified ? draw * stride + part_of(stride, uniform(draw)) : uniform(draw);
  }

  MYRIAD_FN std::uint64_t uniform(std::uint32_t draw) const {
    const auto bits = noise.for_resampling(draw);
    return std::uint64_t{bits.v[0]} << 32 | bits.v[1];
  }
};

/// The tiles in which some ancestors are known to lie, both ends included.
struct TileRange {
  std::uint32_t first, last;
};

template <int D>
MYRIAD_FN TileRange all_tiles(const Cloud<D>& cloud) {
  return {0, tiles_for(cloud.count) - 1};
}

/// The last tile that starts at or below `target`. That is never one without weight.
MYRIAD_FN std::uint32_t find_tile(const std::uint64_t* tile_start, TileRange range, std::uint64_t target) {
  while (range.first < range.last) {
    const std::uint32_t middle = (range.first + range.last + 1) / 2;
    range = tile_start[middle] <= target ? TileRange{middle, range.last} : TileRange{range.first, middle - 1};
  }
  return range.first;
}

/// Where a draw falls along the total weight.
template <int D>
MYRIAD_FN std::uint64_t target_of(const Cloud<D>& cloud, const Draws& draws, std::uint32_t draw) {
  return part_of(cloud.summary->total, draws.fraction(draw));
}

/// How far into its tile a target lies, on the tile's own scale. The ancestor is the first whose `cdf` is above that.
template <int D>
MYRIAD_FN std::uint32_t rest_of(const Cloud<D>& cloud, std::uint32_t tile, std::uint64_t target) {
  return static_cast<std::uint32_t>(shifted(target - cloud.tile_start[tile], -cloud.tile_shift[tile]));
}

/// The ancestors of K draws from `first` on. Their searches are interleaved, to hide the latency of the loads.
template <int K, int D>
MYRIAD_FN std::array<std::uint32_t, K> find_ancestors(const Cloud<D>& cloud, const Draws& draws, std::uint32_t first,
                                                      TileRange range) {
  std::array<std::uint32_t, K> ancestor, rest;
  for (int k = 0; k < K; ++k) {
    const std::uint64_t target = target_of(cloud, draws, first + k);
    const std::uint32_t tile = find_tile(cloud.tile_start, range, target);
    rest[k] = rest_of(cloud, tile, target);
    ancestor[k] = tile * tile_size;
  }
  for (std::uint32_t half = tile_size / 2; half > 0; half /= 2) {
    for (int k = 0; k < K; ++k) ancestor[k] += (cloud.cdf + (half - 1))[ancestor[k]] <= rest[k] ? half : 0;
  }
  // Only a cloud with no weight at all, whose states are all NaN, could lead into the padding.
  for (int k = 0; k < K; ++k) ancestor[k] = min(ancestor[k], cloud.count - 1);
  return ancestor;
}

}  // namespace myriad::engine
