#pragma once
#include <array>
#include <cstdint>

#include "myriad/numbers.hpp"

namespace myriad::engine {

/// A wide state keeps its variances alone: a whole covariance would fit no thread's registers.
template <int D>
inline constexpr bool is_wide = D > 16;

/// Weighted sums of offsets from a centre. Floats resolve a cloud a centimetre wide and a kilometre from the origin
/// only because the centre is one of its own particles.
template <class Number, int D>
struct Moments {
  static constexpr int products = is_wide<D> ? D : D * (D + 1) / 2;
  MYRIAD_FN static int first_column(int row) { return is_wide<D> ? row : 0; }

  Number weight, weight_squared;
  std::array<Number, D> first;
  std::array<Number, products> second;  ///< Row by row, from `first_column` to the diagonal.

  MYRIAD_FN void add(Number w, const std::array<Number, D>& offset) {
    weight += w;
    weight_squared += w * w;
    for (int i = 0, k = 0; i < D; ++i) {
      const Number weighted = w * offset[i];
      first[i] += weighted;
      for (int j = first_column(i); j <= i; ++j) second[k++] += weighted * offset[j];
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
      for (int j = first_column(i); j <= i; ++j, ++k) {
        second[k] += scale * (other.second[k] + Number{offset[i]} * other.first[j]) + moved * offset[j];
      }
    }
  }

  MYRIAD_FN Moments operator+(Moments other) const {
    other.weight += weight;
    other.weight_squared += weight_squared;
    for (int i = 0; i < D; ++i) other.first[i] += first[i];
    for (int k = 0; k < products; ++k) other.second[k] += second[k];
    return other;
  }
};

}  // namespace myriad::engine
