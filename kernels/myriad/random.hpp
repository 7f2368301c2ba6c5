#pragma once
#include <Random123/philox.h>
#include <Random123/threefry.h>

#include <array>
#include <cstdint>

#include "myriad/numbers.hpp"

namespace myriad {

/// Names the noise of one pass over the particles. Noise is a function of it and of the particle's index (Salmon et
/// al. 2011), so it is never stored, and does not depend on which thread asks.
struct Noise {
  std::uint64_t seed = 0;
  std::uint32_t pass = 0;

  MYRIAD_FN r123array4x32 for_model(std::uint32_t particle, std::uint32_t block) const {
#ifdef __CUDA_ARCH__
    // Both have the fewest rounds at which their authors know of no flaw.
    return bits<r123::Philox4x32_R<8>>(particle, block, 0);
#else
    // Philox's wide multiplications suit a GPU. On vector lanes this sibling takes a quarter of the time.
    return bits<r123::Threefry4x32_R<12>>(particle, block, 0);
#endif
  }

  MYRIAD_FN r123array4x32 for_resampling(std::uint32_t draw) const { return bits<r123::Philox4x32>(draw, 0, 1); }
  MYRIAD_FN r123array4x32 for_crossover(std::uint32_t draw) const { return bits<r123::Philox4x32>(draw, 0, 2); }

 private:
  template <class Generator>
  MYRIAD_FN r123array4x32 bits(std::uint32_t index, std::uint32_t block, std::uint32_t purpose) const {
    const typename Generator::key_type key{{static_cast<std::uint32_t>(seed), static_cast<std::uint32_t>(seed >> 32)}};
    return Generator{}({{index, pass, block, purpose}}, key);
  }
};

/// The random numbers of one particle, or of one for each lane from `first` on, in a cloud of `count`.
template <class Number>
class Random {
 public:
  using Real = Number;

  MYRIAD_FN Random(Noise noise, std::uint32_t first, std::uint32_t count)
      : noise_(noise), first_(first), count_(count) {}

  /// Uniform between 0 and 1, and equal to neither.
  MYRIAD_FN Real uniform() {
    if (left_ == 0) refill();
    --left_;
    // Shifting, where indexing would do, lets the numbers stay in registers.
    const Real next = ready_[0];
    for (int k = 0; k < 3; ++k) ready_[k] = ready_[k + 1];
    return next;
  }

  /// N(0, 1), by the Box-Muller transform, which makes two at a time.
  MYRIAD_FN Real normal() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    // A GPU's fast logarithm can be just above zero near 1.
    const Real radius = sqrt(abs(2.0F * log(uniform())));
    const Vec2<Real> unit = direction(2 * pi * uniform() - pi);
    spare_ = radius * unit.y;
    return radius * unit.x;
  }

  /// Uniform from 0 to 1 over the whole cloud, but rising with the particle's index. A prior drawn with it covers
  /// its range evenly and in order; resampling keeps that order, and neighbours then share their cache lines.
  MYRIAD_FN Real ordered() { return (index() + uniform()) / static_cast<float>(count_); }

  /// The particle's index, exact up to 2^24.
  MYRIAD_FN Real index() const {
    return from_lanes<Real>([&](int lane) { return static_cast<float>(first_ + lane); });
  }

 private:
  MYRIAD_FN void refill() {
    std::array<float, lane_count<Real>> numbers[4];
#ifndef __CUDACC__
#pragma GCC unroll 1  // As a loop, it is vectorised.
#endif
    for (std::uint32_t lane = 0; lane < lane_count<Real>; ++lane) {
      const auto bits = noise_.for_model(first_ + lane, block_);
      for (int k = 0; k < 4; ++k) numbers[k][lane] = to_unit(bits.v[k]);
    }
    for (int k = 0; k < 4; ++k) ready_[k] = bytes_as<Real>(numbers[k]);
    ++block_;
    left_ = 4;
  }

  /// The scale is just short of 2^-31, so that rounding never reaches 1.
  MYRIAD_FN static float to_unit(std::uint32_t bits) {
    return static_cast<float>(static_cast<std::int32_t>(bits >> 1)) * 0x1.fffffep-32F + 0x1p-32F;
  }

  Noise noise_;
  std::uint32_t first_, count_, block_ = 0;
  int left_ = 0;
  bool has_spare_ = false;
  Real ready_[4]{}, spare_{};
};

}  // namespace myriad
