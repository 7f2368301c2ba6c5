// The fused pass: what happens to each particle, and to each tile, on either back end.
#pragma once
#include <array>
#include <cstdint>

#include "myriad/engine/cloud.hpp"
#include "myriad/engine/resampling.hpp"
#include "myriad/model.hpp"

namespace myriad::engine {

enum class Motion { none, initial, model, diffusion };

/// What annealing does to a particle after resampling.
template <int D>
struct Diffusion {
  const float* factor = nullptr;  ///< The lower triangle, row by row, of the noise's Cholesky factor.
  float crossover = 0;
  std::array<std::uint8_t, D> part{};
  int parts = 0;
};

/// One pass resamples if need be, moves, and weighs. Each of these is optional.
template <class M>
struct Pass {
  M model;
  Draws draws;
  double resample_below = 0;  ///< An ESS. The back end compares, so that passes can be queued without a read-back.
  Motion motion = Motion::none;
  ControlOf<M> control{};
  Diffusion<dimension<M>> diffusion{};
  float tempering = 1;  ///< The power to which weights from earlier passes are raised.
  bool measures = false, adds_evidence = false;
  typename M::Measurement measurement{};
};

template <class M>
using CloudOf = Cloud<dimension<M>>;

/// What one filter of a bank has of its own.
template <class M>
struct Member {
  M model;
  std::uint64_t seed;

  MYRIAD_FN Pass<M> own(Pass<M> pass) const {
    memcpy(static_cast<void*>(&pass.model), &model, sizeof model);  // A model may have const members.
    pass.draws.reseed(seed);
    return pass;
  }
};

template <class M>
inline constexpr bool runs_in_banks = dimension<M> <= 8;

/// What it takes to find the ancestors of an earlier pass again.
template <int D>
struct Link {
  Cloud<D> in;
  Draws draws;
  double resample_below;

  MYRIAD_FN std::uint32_t ancestor_of(std::uint32_t particle) const {
    return in.summary->ess < resample_below ? find_ancestors<1>(in, draws, particle, all_tiles(in))[0] : particle;
  }
};

template <class M>
MYRIAD_FN bool resamples(const Pass<M>& pass, const CloudOf<M>& in) {
  return pass.motion != Motion::initial && in.summary->ess < pass.resample_below;
}

template <class M>
MYRIAD_FN bool carries_weights(const Pass<M>& pass, const CloudOf<M>& in) {
  return pass.motion != Motion::initial && !resamples(pass, in);
}

/// What to add to a tile's log2 weights when they are carried into the next pass; it keeps them near zero.
template <int D>
MYRIAD_FN float carry_offset(const Cloud<D>& in, std::uint32_t tile) {
  return in.tiles[tile].rejected == in.summary->rejected ? -in.summary->exponent : -infinity;
}

template <class M, class Real>
MYRIAD_FN FieldsOf<M, Real> moved(const Pass<M>& pass, Random<Real> random, FieldsOf<M, Real> fields) {
  if (pass.motion == Motion::model) {
    const auto state = bytes_as<StateOf<M, Real>>(fields);
    if constexpr (std::same_as<ControlOf<M>, NoControl>) {
      return fields_of<M, Real>(pass.model.move(state, random));
    } else {
      return fields_of<M, Real>(pass.model.move(state, pass.control, random));
    }
  }
  if (pass.motion == Motion::initial) return fields_of<M, Real>(pass.model.initial(random));
  if (pass.motion == Motion::none) return fields;
  // Even noise of unit variance takes a third of a normal's time, and serves a search as well.
  FieldsOf<M, Real> noise;
  for (Real& number : noise) number = 3.4641016F * (random.uniform() - 0.5F);
  const float* row = pass.diffusion.factor;
  for (int i = 0; i < dimension<M>; row += ++i) fields[i] += weighted_sum(row, noise.data(), 0, i + 1);
  return wrap(pass.model, fields);
}

/// By chance, calls `take(field, value)` for the fields of one part of a second parent, drawn by weight.
template <class M>
MYRIAD_FN void cross(const Pass<M>& pass, const CloudOf<M>& in, std::uint32_t particle, auto take) {
  const auto& diffusion = pass.diffusion;
  const auto bits = pass.draws.noise.for_crossover(particle);
  if (bits.v[0] * 0x1p-32F >= diffusion.crossover) return;
  const int part = 1 + bits.v[1] % diffusion.parts;
  const std::uint32_t parent = find_ancestors<1>(in, pass.draws, bits.v[2] % pass.draws.count, all_tiles(in))[0];
  for (int d = 0; d < dimension<M>; ++d) {
    if (diffusion.part[d] == part) take(d, in.field(d)[parent]);
  }
}

/// Log2 weights before and after the measurement.
template <class Real>
struct Weights {
  Real predicted, measured;
  Real invalid;  ///< 1 where the state or its likelihood is not a number, else 0.
};

template <class M, class Real>
MYRIAD_FN Weights<Real> weigh(const Pass<M>& pass, std::uint32_t first, const FieldsOf<M, Real>& fields, Real carried) {
  const Real lane = from_lanes<Real>([](int k) { return static_cast<float>(k); });
  const auto is_padding = lane >= static_cast<float>(static_cast<int>(pass.draws.count - first));
  constexpr FieldsOf<M> nothing{};
  const Real zero = weighted_sum(nothing.data(), fields.data(), 0, dimension<M>);  // Unless a field is NaN or infinite.

  Real likelihood = zero;
  if (pass.measures) {
    likelihood += 1.44269504F * Real(log_likelihood(pass.model, bytes_as<StateOf<M, Real>>(fields), pass.measurement));
  }
  const auto is_valid = likelihood < infinity;
  const Real predicted = select(!is_padding && zero == 0.0F, pass.tempering * carried, -infinity);
  return {predicted, select(is_valid, predicted + likelihood, -infinity), select(is_padding || is_valid, 0.0F, 1.0F)};
}

/// The power of two by which a tile scales its weights.
MYRIAD_FN float exponent_for(float heaviest) { return heaviest > -infinity ? ceilf(heaviest) : 0; }

/// A particle's integer weight within its tile, which it also adds to the tile's moments.
template <class M, class Real>
MYRIAD_FN Real tally(const M& model, FieldsOf<M, Real> fields, Real log2_weight, float exponent,
                     const FieldsOf<M>& centre, Moments<Real, dimension<M>>& moments) {
  const Real weight = nearbyint(float{1 << weight_bits} * exp2(max(log2_weight - exponent, -32.0F)));
  for (int d = 0; d < dimension<M>; ++d) fields[d] = select(weight > 0.0F, fields[d] - centre[d], 0.0F);
  moments.add(weight, wrap(model, fields));
  return weight;
}

/// Orders particles or tiles: any that explains the measurement, then the heaviest, then the first.
struct Rank {
  std::uint64_t key = 0;

  MYRIAD_FN static Rank of(bool rejected, float log2_weight, std::uint32_t index) {
    const auto bits = bytes_as<std::uint32_t>(log2_weight);
    const std::uint32_t ordered = bits >> 31 ? ~bits : bits | 1U << 31;
    return {std::uint64_t{!rejected} << 63 | std::uint64_t{ordered} << 31 | (~index & INT32_MAX)};
  }
  MYRIAD_FN std::uint32_t index() const { return ~key & INT32_MAX; }
  MYRIAD_FN Rank operator|(Rank other) const { return {max(key, other.key)}; }
};

}  // namespace myriad::engine
