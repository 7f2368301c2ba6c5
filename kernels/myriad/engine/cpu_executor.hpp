// The loops of a pass on the CPU: a tile to a thread, a particle to a vector lane.
#pragma once
#include <algorithm>
#include <cstdint>
#include <numeric>
#include <type_traits>
#include <utility>

#include "myriad/engine/combine.hpp"
#include "myriad/engine/cpu_resampling.hpp"
#include "myriad/engine/executors.hpp"
#include "myriad/engine/threads.hpp"

namespace myriad::engine {
namespace cpu {

template <class Real>
Real get(const float* from) {
  if constexpr (lane_count<Real> == 1) {
    return *from;
  } else {
    return Real::load_unaligned(from);
  }
}

inline void put(auto* to, float value) { *to = value; }
inline void put(float* to, Lanes value) { value.store_unaligned(to); }
inline void put(std::int32_t* to, Lanes value) { xsimd::to_int(value).store_unaligned(to); }

template <class Real, int D>
std::array<Real, D> get(const Cloud<D>& cloud, std::uint32_t first) {
  std::array<Real, D> fields;
  for (int d = 0; d < D; ++d) fields[d] = get<Real>(cloud.field(d) + first);
  return fields;
}

template <class Real>
float sum_lanes(const Real& x) {
  const auto lanes = to_lanes(x);
  return std::accumulate(lanes.begin(), lanes.end(), 0.0F);
}

template <class Real, int D>
Moments<float, D> sum_lanes(const Moments<Real, D>& moments) {
  constexpr int size = sizeof moments / sizeof(Real);
  const auto numbers = bytes_as<std::array<Real, size>>(moments);
  std::array<float, size> sums;
  for (int i = 0; i < size; ++i) sums[i] = sum_lanes(numbers[i]);
  return bytes_as<Moments<float, D>>(sums);
}

/// Its arguments are copies, so that the compiler knows that no store changes them.
template <class Real, class M>
[[gnu::flatten]] void run_tile(const Pass<M> pass, const CloudOf<M> in, const CloudOf<M> out, std::uint32_t index) {
  constexpr std::uint32_t lanes = lane_count<Real>;
  const std::uint32_t begin = index * tile_size;
  const std::uint32_t size = (std::min(tile_size, out.count - begin) + lanes - 1) / lanes * lanes, end = begin + size;
  const bool resampled = resamples(pass, in), carries = carries_weights(pass, in);
  if (resampled) {
    const Ancestors ancestors = find_tile_ancestors(in, pass.draws, begin, size);
    for (int d = 0; d < dimension<M>; ++d) {
      const float* const from = in.field(d);
      float* const to = out.field(d) + begin;
#pragma GCC unroll 8
      for (std::uint32_t i = 0; i < size; ++i) to[i] = from[ancestors[i]];
    }
    for (std::uint32_t i = begin; pass.diffusion.parts > 0 && i < end; ++i) {
      cross(pass, in, i, [&](int d, float value) { out.field(d)[i] = value; });
    }
  }

  if (pass.motion == Motion::none && !resampled) {
    for (int d = 0; d < dimension<M>; ++d) std::copy_n(in.field(d) + begin, size, out.field(d) + begin);
  }

  // Moving has a loop of its own: short bodies let the processor overlap one batch's long chains with the next's.
  std::conditional_t<lanes == 1, Noise, NoiseRows> noise(pass.draws.noise);
  for (std::uint32_t i = begin; pass.motion != Motion::none && i < end; i += lanes) {
    const auto before = pass.motion == Motion::initial ? FieldsOf<M, Real>{} : get<Real>(resampled ? out : in, i);
    const auto fields = moved(pass, Random<Real>(noise, i, pass.draws.count), before);
    for (int d = 0; d < dimension<M>; ++d) put(out.field(d) + i, fields[d]);
  }

  float predicted[tile_size];
  float* const log2_weight = out.log2_weight + begin;
  const float offset = carries ? carry_offset(in, index) : 0;
  Real invalid(0), best(-infinity);
  for (std::uint32_t i = begin; i < end; i += lanes) {
    const Real carried = carries ? get<Real>(in.log2_weight + i) + offset : Real(0);
    const auto weights = weigh(pass, i, get<Real>(out, i), carried);
    put(predicted + (i - begin), weights.predicted);
    put(out.log2_weight + i, weights.measured);
    invalid += weights.invalid;
    best = max(best, weights.measured);
  }

  auto& tile = out.tiles[index];
  tile.invalid = static_cast<std::uint32_t>(sum_lanes(invalid));
  tile.heaviest = std::ranges::max(to_lanes(best));
  tile.rejected = tile.heaviest == -infinity;
  if (tile.rejected) {
    std::copy_n(predicted, size, log2_weight);
    tile.heaviest = *std::max_element(predicted, predicted + size);
  }
  const float* heaviest = log2_weight;
  if constexpr (lanes > 1) {
    while (xsimd::all(get<Real>(heaviest) < tile.heaviest)) heaviest += lanes;
  }
  while (*heaviest < tile.heaviest) ++heaviest;
  const auto centre = out.particle(begin + (heaviest - log2_weight));
  const float exponent = exponent_for(tile.heaviest);

  Moments<Real, dimension<M>> moments{};
  std::int32_t weights[tile_size];
  for (std::uint32_t i = begin; i < end; i += lanes) {
    put(weights + (i - begin),
        tally(pass.model, get<Real>(out, i), get<Real>(out.log2_weight + i), exponent, centre, moments));
  }
  std::uint32_t sum = 0;
  std::uint32_t* const cdf = out.cdf + begin;
#pragma GCC unroll 8
  for (std::uint32_t i = 0; i < size; ++i) cdf[i] = sum += weights[i];
  std::fill(out.cdf + end, out.cdf + begin + tile_size, sum);
  tile.centre = centre;
  tile.moments = sum_lanes(moments);
  tile.sum = sum;
}

}  // namespace cpu

template <class M>
void CpuExecutor<M>::run(const Pass<M>& pass, const CloudOf<M>& in, const CloudOf<M>& out) const {
  using Real = std::conditional_t<RunsOn<M, Lanes>, Lanes, float>;
  const std::uint32_t tiles = tiles_for(out.count);
  const auto run_tile = [&](std::uint32_t tile) { cpu::run_tile<Real>(pass, in, out, tile); };
  parallel_for(threads, tiles, std::cref(run_tile));
  combine(pass, in, out);
}

template <class M>
void CpuExecutor<M>::sample(const CloudOf<M>& cloud, const Draws& draws, Span<Link<dimension<M>>> links,
                            StateOf<M>* states) const {
  const CloudOf<M>& oldest = links.size > 0 ? links[links.size - 1].in : cloud;
  parallel_for(threads, tiles_for(draws.count), [&](std::uint32_t tile) {
    const std::uint32_t begin = tile * tile_size, size = std::min(tile_size, draws.count - begin);
    cpu::Ancestors ancestors = cpu::find_tile_ancestors(cloud, draws, begin, size);
    for (std::uint32_t k = 0; k < links.size; ++k) {
      // Lines of descent merge, so most draws repeat their neighbour.
      for (std::uint32_t i = 0, child = UINT32_MAX; i < size; ++i)
        ancestors[i] =
            std::exchange(child, ancestors[i]) == ancestors[i] ? ancestors[i - 1] : links[k].ancestor_of(ancestors[i]);
    }
    for (std::uint32_t i = 0; i < size; ++i) states[begin + i] = bytes_as<StateOf<M>>(oldest.particle(ancestors[i]));
  });
}

}  // namespace myriad::engine
