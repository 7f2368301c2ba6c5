#pragma once
#include <Random123/philox.h>
#include <Random123/threefry.h>

#include <cstdint>

#include "myriad/numbers.hpp"

namespace myriad {

/// Names the noise of one pass over the particles. Noise is a function of it and of the particle's index (Salmon et
/// al. 2011), so it is never stored, and does not depend on which thread asks.
struct Noise {
  std::uint64_t seed = 0;
  std::uint32_t pass = 0;

  // These two have the fewest rounds at which their authors know of no flaw.
  MYRIAD_FN r123array4x32 for_model(std::uint32_t particle, std::uint32_t block) const {
    return bits<r123::Philox4x32_R<8>>(particle, block, 0);
  }
  /// On vector lanes, which lack Philox's wide multiplications, its sibling takes a quarter of the time.
  MYRIAD_FN r123array4x32 for_lanes(std::uint32_t index, std::uint32_t row) const {
    return bits<r123::Threefry4x32_R<12>>(index, row, 0);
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

/// Uniform between 0 and 1. The scale is just short of 2^-31, so that rounding never reaches 1.
MYRIAD_FN float to_unit(std::uint32_t bits) {
  return static_cast<float>(static_cast<std::int32_t>(bits >> 1)) * 0x1.fffffep-32F + 0x1p-32F;
}

/// Two normals from two uniforms, by the Box-Muller transform.
template <class Real>
MYRIAD_FN Vec2<Real> to_normals(Real first, Real second) {
  // A GPU's fast logarithm can be just above zero near 1.
  const Real radius = sqrt(abs(2.0F * log(first)));
  const Vec2<Real> unit = direction(2 * pi * second - pi);
  return {radius * unit.x, radius * unit.y};
}

/// A model's noise, for each number type.
template <class Real>
class Random;

/// The random numbers of one particle, in a cloud of `count`.
template <>
class Random<float> {
 public:
  using Real = float;

  MYRIAD_FN Random(Noise noise, std::uint32_t particle, std::uint32_t count)
      : noise_(noise), particle_(particle), count_(count) {}

  /// Uniform between 0 and 1, and equal to neither.
  MYRIAD_FN float uniform() {
    if (left_ == 0) {
      const auto bits = noise_.for_model(particle_, block_++);
      for (int k = 0; k < 4; ++k) ready_[k] = to_unit(bits.v[k]);
      left_ = 4;
    }
    --left_;
    // Shifting, where indexing would do, lets the numbers stay in registers.
    const float next = ready_[0];
    for (int k = 0; k < 3; ++k) ready_[k] = ready_[k + 1];
    return next;
  }

  /// N(0, 1).
  MYRIAD_FN float normal() {
    has_spare_ = !has_spare_;
    if (!has_spare_) return spare_;
    const float first = uniform();
    const Vec2<float> both = to_normals(first, uniform());
    spare_ = both.y;
    return both.x;
  }

  /// Uniform from 0 to 1 over the whole cloud, but rising with the particle's index. A prior drawn with it covers
  /// its range evenly and in order; resampling keeps that order, and neighbours then share their cache lines.
  MYRIAD_FN float ordered() { return (index() + uniform()) / static_cast<float>(count_); }

  /// The particle's index, exact up to 2^24.
  MYRIAD_FN float index() const { return static_cast<float>(particle_); }

 private:
  Noise noise_;
  std::uint32_t particle_, count_, block_ = 0;
  int left_ = 0;
  bool has_spare_ = false;
  float ready_[4]{}, spare_ = 0;
};

}  // namespace myriad
