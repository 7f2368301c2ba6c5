// Condensation (Isard and Blake 1998): an outline that moves and deforms in a video. Lengths are pixels, with y down.
#pragma once
#include <array>
#include <cstdint>

#include "myriad/model.hpp"

namespace myriad::contour {

/// A point of the affine shape space. The template's point p, about its centre, goes to
///   (x, y) + exp(log_scale) * rotation(angle) * [1 + stretch, shear; shear, 1 - stretch] * p.
/// Unlike a matrix's entries, these let an outline turn freely while its proportions are held.
template <class Real>
struct ShapeVector {
  Real x, y, angle, log_scale, stretch, shear;
};
inline constexpr int shape_size = 6;

/// A shape vector as the map that it stands for.
template <class Real>
struct Affine {
  Vec2<Real> centre, x_axis, y_axis;

  MYRIAD_FN explicit Affine(const ShapeVector<Real>& shape) : centre{shape.x, shape.y} {
    const Vec2<Real> unit = direction<Real>(wrap_angle(shape.angle));
    const Real scale = exp(shape.log_scale), c = scale * unit.x, s = scale * unit.y;
    const Real wide = 1.0F + shape.stretch, tall = 1.0F - shape.stretch;
    x_axis = {c * wide - s * shape.shear, s * wide + c * shape.shear};
    y_axis = {c * shape.shear - s * tall, s * shape.shear + c * tall};
  }

  MYRIAD_FN Vec2<Real> vector(Vec2<float> v) const {
    return {x_axis.x * v.x + y_axis.x * v.y, x_axis.y * v.x + y_axis.y * v.y};
  }
  MYRIAD_FN Vec2<Real> point(Vec2<float> p) const {
    const Vec2<Real> offset = vector(p);
    return {centre.x + offset.x, centre.y + offset.y};
  }
};

/// How one field of the shape vector moves in a frame, as a second-order process:
///   velocity' = persistence * velocity - pull * value + N(0, sd^2),   value' = value + velocity'.
struct FieldMotion {
  float persistence, pull, sd;
};
using Dynamics = std::array<FieldMotion, shape_size>;

/// The template, as the places at which it is measured.
struct Probes {
  static constexpr int normals = 32, inner = 48;

  std::array<Vec2<float>, normals> rim, tangent;  ///< Clockwise on the screen.
  std::array<Vec2<float>, inner> inside;
};

/// One frame, as tables of one size.
struct Cues {
  LookupTable grey;
  LookupTable calm;    ///< 255 over the mean slope of the grey nearby: the inverse of the clutter's density.
  LookupTable colour;  ///< 255 times the chance that a cell's colour is the object's.
};

/// Where a share of the particles start afresh, as in ICondensation (Isard and Blake 1998).
struct Seeds {
  float share = 0;
  Span<float> x, y;  ///< Equally likely centres. Not empty.
  ShapeVector<float> like{};
};

template <class Real>
struct Moving {
  std::array<Real, shape_size> shape, velocity;
};

struct Condensation {
  using Control = Seeds;
  using Measurement = Cues;

  Probes probes;
  ShapeVector<float> start;
  Dynamics dynamics;
  float cells_per_pixel;
  float step;  ///< Between the readings along a normal.
  float edge_weight, colour_weight;

  template <class Real>
  MYRIAD_FN auto initial(Random<Real>& /*random*/) const {
    const auto fields = bytes_as<std::array<float, shape_size>>(start);
    Moving<Real> state;
    for (int k = 0; k < shape_size; ++k) {
      state.shape[k] = Real(fields[k]);
      state.velocity[k] = Real(0);
    }
    return state;
  }

  template <class Real>
  MYRIAD_FN auto move(Moving<Real> state, const Seeds& seeds, Random<Real>& random) const {
    // Kicks and bounces are far outside a Gaussian that suits the flight between them.
    const Real jolt = select(random.uniform() < 0.3F, Real(4), Real(1));
    const auto is_fresh = random.uniform() < seeds.share;
    const Real pick = random.uniform() * static_cast<float>(seeds.x.size);
    const auto like = bytes_as<std::array<float, shape_size>>(seeds.like);
    for (int k = 0; k < shape_size; ++k) {
      const FieldMotion motion = dynamics[k];
      const Real noise = motion.sd * random.normal();
      const Real velocity =
          motion.persistence * state.velocity[k] - motion.pull * state.shape[k] + (k < 2 ? jolt * noise : noise);
      const Real seed = k < 2 ? look_up(k == 0 ? seeds.x : seeds.y, pick) : Real(like[k]);
      state.shape[k] = select(is_fresh, seed + noise, state.shape[k] + velocity);
      state.velocity[k] = select(is_fresh, Real(0), velocity);
    }
    return state;
  }

  /// Against a frame that holds only clutter.
  template <class Real>
  MYRIAD_FN Real log_likelihood(const Moving<Real>& state, const Cues& cues) const {
    const Affine<Real> map(bytes_as<ShapeVector<Real>>(state.shape));
    Real edges(0), outside(0);
    for (int n = 0; n < Probes::normals; ++n) {
      const Vec2<Real> rim = map.point(probes.rim[n]), tangent = map.vector(probes.tangent[n]);
      const Real per_length = step / sqrt(square(tangent.x) + square(tangent.y));
      const auto along_normal = [&](float steps) {
        return cell_of<Real>({rim.x + steps * per_length * tangent.y, rim.y - steps * per_length * tangent.x});
      };
      edges += log(edge_odds<Real>(cues, along_normal));
      outside += cues.colour.at(along_normal(2.5F));
    }
    const Real inside =
        cues.colour.sum(Probes::inner, [&](std::uint32_t i) { return cell_of(map.point(probes.inside[i])); });
    return edge_weight / Probes::normals * edges +
           colour_weight / 255 * (inside * (1.0F / Probes::inner) - outside * (1.0F / Probes::normals));
  }

 private:
  template <class Real>
  MYRIAD_FN Vec2<Real> cell_of(Vec2<Real> pixel) const {
    return {(pixel.x + 0.5F) * cells_per_pixel, (pixel.y + 0.5F) * cells_per_pixel};
  }

  /// The clutter model. The outline's own edge is missed, or is any one of those on the normal, at a Gaussian
  /// distance; the rest are a Poisson process. An edge counts by its strength, so no threshold is needed.
  template <class Real>
  MYRIAD_FN Real edge_odds(const Cues& cues, auto along_normal) const {
    constexpr float miss = 0.3F;
    Real before = cues.grey.at(along_normal(-2.5F)), edges(0);
    for (int k = -2; k <= 2; ++k) {
      const float gaussian = k == 0 ? 0.403F : k * k == 1 ? 0.244F : 0.054F;
      const Real after = cues.grey.at(along_normal(static_cast<float>(k) + 0.5F));
      edges += gaussian * abs(after - before);
      before = after;
    }
    return miss + (1 - miss) / (255 * step * cells_per_pixel) * edges * cues.calm.at(along_normal(0));
  }
};

}  // namespace myriad::contour
