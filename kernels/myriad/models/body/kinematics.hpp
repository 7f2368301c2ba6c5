// From a state to where the parts of a body are.
#pragma once
#include <cstdint>

#include "myriad/space.hpp"

namespace myriad::body {

inline constexpr int field_count = 56, max_joints = 32, max_nodes = 56, max_capsules = 32;

/// The root's position; its turn from `Rig::heading`; the body's size; then angles and proportions as a rig deals them.
template <class Real>
struct State {
  Real field[field_count];
};

inline constexpr int position_field = 0, turn_field = 3, size_field = 6;

/// Field 0 is the root's, so in a rig it can stand for "none".
using FieldIndex = std::uint8_t;

/// A skeleton, as plain data.
struct Rig {
  struct Node {
    Vec3<float> offset;
    FieldIndex stretch[3];
    std::uint8_t parent;
  };
  struct Joint {
    Rotation<float> centre;
    FieldIndex angle[3];
  };
  struct Capsule {
    float radius[2];
    std::uint8_t end[2];
    FieldIndex girth[2];
  };

  Rotation<float> heading;  ///< The root turns from here, so that its fields stay small however the body lies.
  int joint_count, node_count, capsule_count;
  Node nodes[max_nodes];  ///< Joints first.
  Joint joints[max_joints];
  Capsule capsules[max_capsules];
};

template <class Real>
struct Figure {
  Rotation<Real> turns[max_joints];  ///< In the world.
  Vec3<Real> nodes[max_nodes];
  Real radii[max_capsules][2];
};

template <class Real>
MYRIAD_FN void place(const Rig& rig, const State<Real>& state, Figure<Real>& figure) {
  const Real* const field = state.field;
  const Real size = field[size_field], zero(0);
  const auto scaled = [&](float length, FieldIndex factor) { return length * (factor ? size * field[factor] : size); };
  const auto vector_at = [&](int first) { return Vec3<Real>{field[first], field[first + 1], field[first + 2]}; };

  figure.nodes[0] = vector_at(position_field);
  figure.turns[0] = rig.heading * rotation_by(vector_at(turn_field));
  for (int j = 1; j < rig.joint_count; ++j) {
    const Rig::Joint& joint = rig.joints[j];
    const auto angle = [&](int axis) { return joint.angle[axis] ? field[joint.angle[axis]] : zero; };
    Rotation<Real> turn = figure.turns[rig.nodes[j].parent];
    if (joint.centre.w != 1)
      turn = turn * Rotation<Real>{joint.centre.w, joint.centre.x, joint.centre.y, joint.centre.z};
    if (joint.angle[0] || joint.angle[2]) turn = turn * rotation_by<Real>({angle(0), zero, angle(2)});
    if (joint.angle[1]) turn = turn * rotation_by<Real>({zero, angle(1), zero});
    figure.turns[j] = turn;
  }
  for (int n = 1; n < rig.node_count; ++n) {
    const Rig::Node& node = rig.nodes[n];
    const Vec3<Real> offset{scaled(node.offset.x, node.stretch[0]), scaled(node.offset.y, node.stretch[1]),
                            scaled(node.offset.z, node.stretch[2])};
    figure.nodes[n] = figure.nodes[node.parent] + figure.turns[node.parent](offset);
  }
  for (int c = 0; c < rig.capsule_count; ++c) {
    for (int k = 0; k < 2; ++k) figure.radii[c][k] = scaled(rig.capsules[c].radius[k], rig.capsules[c].girth[k]);
  }
}

template <class Real>
MYRIAD_FN Real within_unit(Real x) {
  return min(max(x, 0.0F), 1.0F);
}

/// How far two capsules are apart; negative where they overlap.
template <class Real>
MYRIAD_FN Real clearance(const Rig& rig, const Figure<Real>& figure, int first, int second) {
  const auto end = [&](int capsule, int k) { return figure.nodes[rig.capsules[capsule].end[k]]; };
  const auto radius = [&](int c, Real t) { return figure.radii[c][0] + t * (figure.radii[c][1] - figure.radii[c][0]); };
  const Vec3<Real> u = end(first, 1) - end(first, 0), v = end(second, 1) - end(second, 0);
  const Vec3<Real> w = end(first, 0) - end(second, 0);
  const Real uu = dot(u, u) + 1e-9F, vv = dot(v, v) + 1e-9F, uv = dot(u, v), uw = dot(u, w), vw = dot(v, w);
  const Real guess = within_unit((uv * vw - uw * vv) / (uu * vv - uv * uv + 1e-7F));
  const Real t = within_unit((uv * guess + vw) / vv), s = within_unit((uv * t - uw) / uu);
  const Vec3<Real> gap = w + s * u - t * v;
  return sqrt(dot(gap, gap)) - radius(first, s) - radius(second, t);
}

}  // namespace myriad::body
