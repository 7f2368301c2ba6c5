// Noise for the CPU's vector lanes.
#pragma once
#ifndef __CUDACC__
#include <array>
#include <cstdint>

#include "myriad/random.hpp"

namespace myriad {

/// The draws of a strip of particles, a row for each call that the model makes. A row is made whole when a batch first
/// asks for it: in loops whose rounds do not wait for each other, and with no number left over.
/// The type names its lanes, since one program may hold models built for different widths.
template <class Batch>
class NoiseRowsOf {
 public:
  static constexpr std::uint32_t strip = 256;

  explicit NoiseRowsOf(Noise noise) : noise_(noise) { names_.fill(UINT64_MAX); }

  /// For the particles from `first` on, which must be a whole number of batches.
  Batch at(std::uint32_t first, std::uint32_t draw, bool is_normal) {
    const std::uint32_t row = 2 * draw + is_normal, slot = draw % slots;
    if (const std::uint64_t name = std::uint64_t{first / strip} << 32 | row; names_[slot] != name) {
      names_[slot] = name;
      fill(rows_[slot], first / strip, row, is_normal);
    }
    return Batch::load_aligned(rows_[slot] + first % strip);
  }

 private:
  static constexpr std::uint32_t slots = 128;  ///< A model that draws more often is slower, but as right.

  [[gnu::noinline, gnu::flatten]] void fill(float* numbers, std::uint32_t index, std::uint32_t row,
                                            bool is_normal) const {
    constexpr std::uint32_t quarter = strip / 4, half = strip / 2;
    const Noise noise = noise_;
    for (std::uint32_t i = 0; i < quarter; ++i) {
      const auto bits = noise.for_lanes(index * quarter + i, row);
      for (std::uint32_t k = 0; k < 4; ++k) numbers[k * quarter + i] = to_unit(bits.v[k]);
    }
    for (float* at = numbers; is_normal && at < numbers + half; at += Batch::size) {
      const Vec2<Batch> both = to_normals(Batch::load_aligned(at), Batch::load_aligned(at + half));
      both.x.store_aligned(at);
      both.y.store_aligned(at + half);
    }
  }

  Noise noise_;
  std::array<std::uint64_t, slots> names_;
  alignas(Batch) float rows_[slots][strip];
};

using NoiseRows = NoiseRowsOf<Lanes>;

/// The same calls as `Random<float>`, for a particle on each lane from `first` on.
template <>
class Random<Lanes> {
 public:
  using Real = Lanes;

  Random(NoiseRows& rows, std::uint32_t first, std::uint32_t count) : rows_(&rows), first_(first), count_(count) {}

  Lanes uniform() { return rows_->at(first_, draws_++, false); }
  Lanes normal() { return rows_->at(first_, draws_++, true); }
  Lanes ordered() { return (index() + uniform()) / static_cast<float>(count_); }
  Lanes index() const {
    return from_lanes<Lanes>([&](int lane) { return static_cast<float>(first_ + lane); });
  }

 private:
  NoiseRows* rows_;
  std::uint32_t first_, count_, draws_ = 0;
};

}  // namespace myriad
#endif
