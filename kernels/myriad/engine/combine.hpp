// The small pass over the tiles, which brings them to one scale and writes the summary. Each function takes a run of
// tiles: one for a GPU thread, or on the CPU all.
#pragma once
#include <cstdint>

#include "myriad/engine/pass.hpp"

namespace myriad::engine {

template <int D>
MYRIAD_FN Rank heaviest_tile(const Cloud<D>& cloud, std::uint32_t begin, std::uint32_t end) {
  Rank best;
  for (std::uint32_t t = begin; t < end; ++t)
    best = best | Rank::of(cloud.tiles[t].rejected, cloud.tiles[t].heaviest, t);
  return best;
}

template <class Number, int D>
struct Totals {
  Moments<Number, D> moments;
  std::uint64_t mass;
  std::uint32_t invalid;

  MYRIAD_FN Totals operator+(const Totals& other) const {
    return {moments + other.moments, mass + other.mass, invalid + other.invalid};
  }
};

/// Sets the tiles' shifts, and sums them on the scale and about the centre of `top`, the heaviest.
template <class Number, class M>
MYRIAD_FN auto sum_tiles(const M& model, const CloudOf<M>& cloud, const Tile<dimension<M>>& top, std::uint32_t begin,
                         std::uint32_t end) {
  constexpr float gone = -60;  // So many halvings leave nothing of a tile's sum.
  Totals<Number, dimension<M>> totals{};
  for (std::uint32_t t = begin; t < end; ++t) {
    const auto& tile = cloud.tiles[t];
    const bool counts = tile.sum > 0 && tile.rejected == top.rejected;
    const float below = counts ? max(exponent_for(tile.heaviest) - exponent_for(top.heaviest), gone) : gone;
    const int shift = headroom + static_cast<int>(below);
    cloud.tile_shift[t] = shift;
    totals.mass += shifted(tile.sum, shift);
    totals.invalid += tile.invalid;
    if (below == gone) continue;
    FieldsOf<M> offset;
    for (int d = 0; d < dimension<M>; ++d) offset[d] = tile.centre[d] - top.centre[d];
    totals.moments.add(tile.moments, exp2f(below), wrap(model, offset));
  }
  return totals;
}

template <int D>
MYRIAD_FN void place_tiles(const Cloud<D>& cloud, std::uint64_t start, std::uint32_t begin, std::uint32_t end) {
  for (std::uint32_t t = begin; t < end; ++t) {
    cloud.tile_start[t] = start;
    start += shifted(cloud.tiles[t].sum, cloud.tile_shift[t]);
  }
}

/// Sets the mean and the covariance, from moments about a centre.
template <class M, class Number>
MYRIAD_FN void describe(const M& model, const FieldsOf<M>& centre, const Moments<Number, dimension<M>>& moments,
                        Summary<dimension<M>>& summary) {
  constexpr int size = dimension<M>;
  const double share = 1 / static_cast<double>(moments.weight);
  FieldsOf<M> mean;
  for (int i = 0, k = 0; i < size; ++i) {
    mean[i] = static_cast<float>(centre[i] + share * moments.first[i]);
    for (int j = moments.first_column(i); j <= i; ++j) {
      const double covariance = share * (moments.second[k++] - share * moments.first[i] * moments.first[j]);
      constexpr int row = is_wide<size> ? 0 : size;
      summary.covariance[i * row + j] = summary.covariance[j * row + i] = i == j ? max(0.0, covariance) : covariance;
    }
  }
  summary.mean = wrap(model, mean);
}

template <class M, class Number>
MYRIAD_FN void summarize(const Pass<M>& pass, const CloudOf<M>& in, const CloudOf<M>& out,
                         const Tile<dimension<M>>& top, const Totals<Number, dimension<M>>& totals) {
  const auto& moments = totals.moments;
  auto& summary = *out.summary;
  summary.total = totals.mass;
  summary.exponent = exponent_for(top.heaviest);
  summary.log2_mean_weight = log2(static_cast<double>(totals.mass) / out.count) - weight_bits - headroom;
  // Tempering only reshapes the last pass's weights.
  const bool tempers = pass.motion == Motion::none && !pass.measures;
  summary.invalid = tempers ? in.summary->invalid : totals.invalid;
  summary.rejected = top.rejected;

  const double weight = moments.weight;
  summary.ess = totals.mass > 0 ? min(weight * weight / moments.weight_squared, static_cast<double>(out.count)) : 0;
  describe(pass.model, top.centre, moments, summary);

  summary.log_evidence = pass.motion == Motion::initial ? 0 : in.summary->log_evidence;
  if (pass.adds_evidence) {
    const double before = carries_weights(pass, in) ? in.summary->log2_mean_weight : 0;
    summary.log_evidence +=
        top.rejected ? -infinity : 0.6931471805599453 * (summary.exponent + summary.log2_mean_weight - before);
  }
}

/// All of the above, by one thread.
template <class M>
MYRIAD_FN void combine(const Pass<M>& pass, const CloudOf<M>& in, const CloudOf<M>& out) {
  const std::uint32_t tiles = tiles_for(out.count);
  const auto& top = out.tiles[heaviest_tile(out, 0, tiles).index()];
  const auto totals = sum_tiles<double>(pass.model, out, top, 0, tiles);
  place_tiles(out, 0, 0, tiles);
  summarize(pass, in, out, top, totals);
}

}  // namespace myriad::engine
