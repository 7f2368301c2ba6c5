#pragma once
#include <array>
#include <cstdint>

#include "myriad/numbers.hpp"

namespace myriad::engine {

/// Weighted sums of offsets from a centre. Floats resolve a cloud a centimetre wide and a kilometre from the origin
/// only because the centre is one of its own particles.
template <class Number, int D>
struct Moments {
  Number weight, weight_squared;
  std::array<Number, D> first;
  std::array<Number, D*(D + 1) / 2> second;  ///< The lower triangle, row by row.

  MYRIAD_FN void add(Number w, const std::array<Number, D>& offset) {
    weight += w;
    weight_squared += w * w;
    for (int i = 0, k = 0; i < D; ++i) {
      const Number weighted = w * offset[i];
      first[i] += weighted;
      for (int j = 0; j <= i; ++j) second[k++] += weighted * offset[j];
    }
  }

  /// Adds moments whose weights count `scale` times, and whose centre is at `offset` from ours.
  MYRIAD_FN void add(const Moments<float, D>& other, Number scale, const std::array<float, D>& offset) {
    const Number w = scale * other.weight;
    weight += w;
    weight_squared += scale * scale * other.weight_squared;
    for (int i = 0, k = 0; i < D; ++i) {
      const Number moved = scale * other.first[i] + w * offset[i];
      first[i] += moved;
      for (int j = 0; j <= i; ++j, ++k) {
        second[k] += scale * (other.second[k] + Number{offset[i]} * other.first[j]) + moved * offset[j];
      }
    }
  }

  MYRIAD_FN Moments operator+(Moments other) const {
    other.weight += weight;
    other.weight_squared += weight_squared;
    for (int i = 0; i < D; ++i) other.first[i] += first[i];
    for (int k = 0; k < D * (D + 1) / 2; ++k) other.second[k] += second[k];
    return other;
  }
};

}  // namespace myriad::engine
