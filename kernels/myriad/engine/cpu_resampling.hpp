// The CPU's loops for finding ancestors.
#pragma once
#include <algorithm>
#include <array>
#include <cstdint>

#include "myriad/engine/resampling.hpp"

namespace myriad::engine::cpu {

/// With room for the last batch to run over, on the widest lanes.
using Ancestors = std::array<std::uint32_t, tile_size + 16>;

/// Replaces sorted rests in one tile by their ancestors. A batch of them walks the sums together, each counting those
/// that it has passed, so there is one unpredictable branch a batch.
inline void walk_tile(const std::uint32_t* cdf, std::uint32_t particle, std::uint32_t* rests, std::uint32_t count) {
  using Indices = xsimd::batch<std::int32_t>;
  constexpr std::uint32_t batch = Indices::size;
  for (std::uint32_t first = 0; first < count; first += batch) {
    const std::uint32_t last = rests[std::min(first + batch, count) - 1];
    auto* const at = reinterpret_cast<std::int32_t*>(rests + first);
    const Indices rest = Indices::load_unaligned(at);
    Indices ancestor(static_cast<std::int32_t>(particle));
    // A rest is below its tile's sum, which is at most 2^31: the walk stops in the tile, and signed lanes do.
    for (; cdf[particle] <= last; ++particle) {
      ancestor += xsimd::select(Indices(static_cast<std::int32_t>(cdf[particle])) > rest, Indices(0), Indices(1));
    }
    ancestor.store_unaligned(at);
  }
}

/// The ancestors of `count` draws from `begin` on, a tile's worth at most.
template <int D>
Ancestors find_tile_ancestors(const Cloud<D> cloud, const Draws draws, std::uint32_t begin, std::uint32_t count) {
  Ancestors ancestors{};
  const std::uint64_t total = cloud.summary->total;
  const bool are_sparse = cloud.count / 16 > draws.count;
  if (!draws.are_sorted() || are_sparse || total == 0) {
    constexpr int searches = 8;
    for (std::uint32_t i = 0; i < count; i += searches) {
      std::ranges::copy(find_ancestors<searches>(cloud, draws, begin + i, all_tiles(cloud)), &ancestors[i]);
    }
    return ancestors;
  }
  // Each loop is plain, with nothing in it to wait for or to mispredict.
  std::uint64_t targets[tile_size];
  if (draws.scheme == Resampling::systematic) {
    const std::uint32_t real = std::min(count, draws.count - begin);
    std::uint64_t fraction = draws.fraction(begin);
    for (std::uint32_t i = 0; i < real; ++i, fraction += draws.stride) targets[i] = part_of(total, fraction);
    std::fill(targets + real, targets + count, targets[real - 1]);
  } else {
    for (std::uint32_t i = 0; i < count; ++i) targets[i] = target_of(cloud, draws, begin + i);
  }
  for (std::uint32_t first = 0, end = 0; first < count; first = end) {
    const std::uint32_t tile = find_tile(cloud.tile_start, all_tiles(cloud), targets[first]);
    const std::uint64_t start = cloud.tile_start[tile],
                        next = tile < all_tiles(cloud).last ? cloud.tile_start[tile + 1] : total;
    const int shift = -cloud.tile_shift[tile];
    end = std::lower_bound(targets + first, targets + count, next) - targets;
    std::transform(targets + first, targets + end, &ancestors[first],
                   [=](std::uint64_t target) { return shifted(target - start, shift); });
    walk_tile(cloud.cdf, tile * tile_size, &ancestors[first], end - first);
  }
  return ancestors;
}

}  // namespace myriad::engine::cpu
