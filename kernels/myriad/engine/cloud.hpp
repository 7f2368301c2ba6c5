// How particles and their weights are stored.
//
// Particles come in tiles. A tile turns its log weights into integers, scaled by a power of two of its own choice,
// so no pass over the whole cloud is needed to find the largest. Shifts bring the tiles to one scale. Every sum that
// decides an ancestor is thus exact, whatever the order of threads.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>

#include "myriad/engine/moments.hpp"
#include "myriad/numbers.hpp"

namespace myriad::engine {

inline constexpr std::uint32_t tile_size = 1024;
inline constexpr int weight_bits = 21;  ///< A tile's weights reach 2^21, so that their sum fits 32 bits.
inline constexpr int headroom = 14;     ///< The heaviest tile is shifted up by this; 2^18 tiles then fit 64 bits.

MYRIAD_FN std::uint32_t tiles_for(std::uint32_t count) { return (count + tile_size - 1) / tile_size; }

MYRIAD_FN std::uint64_t shifted(std::uint64_t value, int up) { return up >= 0 ? value << up : value >> -up; }

template <int D>
struct Tile {
  float heaviest;               ///< The largest log2 weight.
  std::array<float, D> centre;  ///< The particle that has it.
  Moments<float, D> moments;
  std::uint32_t sum, invalid;
  /// No particle here explains the measurement. The tile then holds its weights from before it, which count only if
  /// all tiles are in that plight: so the filter keeps its prediction without a second pass.
  bool rejected;
};

/// What a pass leaves for the host, and for the next pass.
template <int D>
struct Summary {
  std::uint64_t total;      ///< Of the integer weights, on the common scale.
  float exponent;           ///< The heaviest tile's power of two.
  double log2_mean_weight;  ///< Relative to `exponent`.
  double log_evidence, ess;
  std::array<float, D> mean;
  std::array<double, is_wide<D> ? D : D * D> covariance;
  std::uint32_t invalid;
  bool rejected;
};

/// Pointers into a back end's memory. Arrays are padded to whole tiles.
template <int D>
struct Cloud {
  std::uint32_t count;
  std::size_t stride;  ///< Between the fields' arrays.
  float* fields;
  float* log2_weight;
  std::uint32_t* cdf;  ///< The running sum of integer weights within each tile, inclusive.
  Tile<D>* tiles;
  std::uint64_t* tile_start;  ///< The sum over earlier tiles, on the common scale.
  int* tile_shift;            ///< From a tile's scale to the common one.
  Summary<D>* summary;

  MYRIAD_FN float* field(int d) const { return fields + d * stride; }

  /// In a bank, each array holds that of one filter after another.
  MYRIAD_FN Cloud of_filter(std::size_t k) const {
    if (count == 0) return *this;
    const std::size_t particle = k * stride, tile = k * tiles_for(count);
    return {count,          stride,       fields + D * particle, log2_weight + particle,
            cdf + particle, tiles + tile, tile_start + tile,     tile_shift + tile,
            summary + k};
  }

  MYRIAD_FN std::array<float, D> particle(std::uint32_t i) const {
    std::array<float, D> state;
    for (int d = 0; d < D; ++d) state[d] = field(d)[i];
    return state;
  }
};

}  // namespace myriad::engine
