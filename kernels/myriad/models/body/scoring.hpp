// How badly a body fits one camera's view. Costs are areas at the person's distance, in square pixels.
#pragma once
#include <cstdint>

#include "myriad/models/body/kinematics.hpp"
#include "myriad/table.hpp"

namespace myriad::body {

/// A distortion-free camera aimed at the person.
struct Pinhole {
  Vec3<float> rows[3];
  Vec3<float> shift;
  float focal;

  template <class Real>
  struct Image {
    Vec2<Real> at;
    Real pixels_per_metre;
  };

  template <class Real>
  MYRIAD_FN Image<Real> operator()(const Vec3<Real>& point) const {
    const Real inverse = 1.0F / max(dot(rows[2], point) + shift.z, 0.1F);
    return {{(dot(rows[0], point) + shift.x) * inverse, (dot(rows[1], point) + shift.y) * inverse}, focal * inverse};
  }
};

/// A capsule as a camera sees it.
template <class Real>
struct Stroke {
  Vec2<Real> start, axis;
  Real radius, taper, inverse_length2;

  MYRIAD_FN Vec2<Real> centre_at(float t) const { return {start.x + t * axis.x, start.y + t * axis.y}; }
  MYRIAD_FN Real radius_at(float t) const { return radius + t * taper; }

  /// A point of its outline, on the side 1 or -1.
  MYRIAD_FN Vec2<Real> rim_at(float t, float side) const {
    const Real across = side * radius_at(t) * sqrt(inverse_length2);
    return {centre_at(t).x - across * axis.y, centre_at(t).y + across * axis.x};
  }

  MYRIAD_FN Real share_along(Vec2<float> point) const {
    return within_unit(((point.x - start.x) * axis.x + (point.y - start.y) * axis.y) * inverse_length2);
  }

  /// Negative inside.
  MYRIAD_FN Real distance_to(Vec2<float> point) const {
    const Real t = share_along(point);
    return sqrt(square(point.x - start.x - t * axis.x) + square(point.y - start.y - t * axis.y)) - (radius + t * taper);
  }
};

template <class Real>
MYRIAD_FN void draw(const Rig& rig, const Figure<Real>& figure, const Pinhole& camera, int c, Stroke<Real>& stroke) {
  const auto from = camera(figure.nodes[rig.capsules[c].end[0]]), to = camera(figure.nodes[rig.capsules[c].end[1]]);
  stroke.start = from.at;
  stroke.axis = {to.at.x - from.at.x, to.at.y - from.at.y};
  stroke.radius = figure.radii[c][0] * from.pixels_per_metre;
  stroke.taper = figure.radii[c][1] * to.pixels_per_metre - stroke.radius;
  stroke.inverse_length2 = 1.0F / (square(stroke.axis.x) + square(stroke.axis.y) + 1e-3F);
}

/// A point of the foreground's outline, which the body must cover.
struct OutlinePoint {
  Vec2<float> at;
  std::uint32_t capsules;  ///< A bit for each that is near enough to be tried.
  float weight;
};

/// A place along a capsule at which the image is read.
struct Probe {
  int capsule;
  float t, side, weight;
};

/// Where a keypoint puts a node.
struct Mark {
  Vec2<float> at;
  int node;
  float weight;
};

/// Some entries of an array that all views share.
struct Run {
  std::uint32_t begin, end;
};

/// The cells of a view hold distances in steps of this many pixels. The silhouette's are `outline_level` on its
/// outline, and less inside.
inline constexpr float pixels_per_level = 0.25F, outline_level = 96;

struct Sight {
  Pinhole camera;
  std::uint32_t width, height, silhouette, edges;  ///< The last two are where the tables start among the cells.
  std::uint32_t capsules;                          ///< A bit for each that is scored.
  Run outline, discs, rims, marks;
  float base;  ///< The cost of what need not be read.
  float cap;   ///< The view's cost never passes this, so that one bad camera cannot drag the body.
};

/// A miss costs its square up to about `near` pixels, then its length, and from about `far` on no more.
struct Loss {
  float near, far;

  template <class Real>
  MYRIAD_FN Real operator()(Real distance) const {
    const Real d = max(distance, 0.0F);
    return far * d * d / ((d + near) * (d + far));
  }
};

struct Sights {
  Span<Sight> views;
  Span<std::uint8_t> cells;
  Span<OutlinePoint> outline;
  Span<Probe> probes;
  Span<Mark> marks;
  Loss of_marks, of_discs, of_outline;
};

MYRIAD_FN int lowest_bit(std::uint32_t bits) {
#ifdef __CUDA_ARCH__
  return __ffs(bits) - 1;
#else
  return __builtin_ctz(bits);
#endif
}

template <class Real>
MYRIAD_FN Real cost_of(const Rig& rig, const Figure<Real>& figure, const Sights& all, const Sight& view) {
  Real cost(view.base);
  for (std::uint32_t i = view.marks.begin; i < view.marks.end; ++i) {
    const Mark& mark = all.marks[i];
    const Vec2<Real> at = view.camera(figure.nodes[mark.node]).at;
    cost += mark.weight * all.of_marks(sqrt(square(at.x - mark.at.x) + square(at.y - mark.at.y)));
  }

  Stroke<Real> strokes[max_capsules];
  for (std::uint32_t bits = view.capsules; bits; bits &= bits - 1) {
    draw(rig, figure, view.camera, lowest_bit(bits), strokes[lowest_bit(bits)]);
  }

  // The body lies on the foreground...
  const LookupTable silhouette{all.cells.data + view.silhouette, view.width, view.height};
  for (std::uint32_t i = view.discs.begin; i < view.discs.end; ++i) {
    const Probe& disc = all.probes[i];
    const Stroke<Real>& stroke = strokes[disc.capsule];
    const Real outside = pixels_per_level * (silhouette.at(stroke.centre_at(disc.t)) - outline_level);
    cost += disc.weight * all.of_discs(outside + stroke.radius_at(disc.t));
  }

  // ...and covers it, or limbs would hide inside the torso.
  for (std::uint32_t i = view.outline.begin; i < view.outline.end; ++i) {
    const OutlinePoint& point = all.outline[i];
    Real nearest(1e4F);
    for (std::uint32_t bits = point.capsules; bits; bits &= bits - 1) {
      nearest = min(nearest, strokes[lowest_bit(bits)].distance_to(point.at));
    }
    cost += point.weight * all.of_outline(nearest);
  }

  // Only edges show a limb that lies in front of the body.
  const LookupTable edges{all.cells.data + view.edges, view.width, view.height};
  for (std::uint32_t i = view.rims.begin; i < view.rims.end; ++i) {
    const Probe& rim = all.probes[i];
    cost += rim.weight * pixels_per_level * edges.at(strokes[rim.capsule].rim_at(rim.t, rim.side));
  }
  return view.cap * cost / (view.cap + cost);
}

}  // namespace myriad::body
