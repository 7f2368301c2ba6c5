#include "body/anatomy.hpp"

#include <algorithm>

#include "body/skeleton_checks.hpp"

namespace myriad::body {
namespace {

Rotation<float> plain(const Eigen::Quaterniond& turn) {
  const Eigen::Quaternionf q = turn.cast<float>();
  return {q.w(), q.x(), q.y(), q.z()};
}

Eigen::Quaterniond to_eigen(const Rotation<float>& q) { return Eigen::Quaterniond(q.w, q.x, q.y, q.z).normalized(); }

/// An angle as `rotation_by` takes it.
double as_field(double angle) { return 4 * std::tan(angle / 4); }

std::vector<Anatomy::Limb> limbs_of(const Skeleton& skeleton, const Rig& rig) {
  std::vector<int> children(rig.joint_count), limb_of(rig.node_count, -1);
  for (int j = 1; j < rig.joint_count; ++j) ++children[rig.nodes[j].parent];
  std::vector<Anatomy::Limb> limbs;
  for (int tip = 1; tip < rig.joint_count; ++tip) {
    if (children[tip] > 0) continue;
    Anatomy::Limb& limb = limbs.emplace_back();
    const std::string& name = skeleton.joints[tip].name;
    limb.is_left = name.starts_with("left_");
    limb.is_paired = mirror_name(name) != name;
    for (int j = tip; j > 0 && children[j] <= 1; j = rig.nodes[j].parent) {
      limb_of[j] = limbs.size() - 1;
      for (const FieldIndex field : rig.joints[j].angle) limb.fields[field] = field != 0;
    }
  }
  for (int n = 1; n < rig.node_count; ++n) {
    if (const int limb = limb_of[rig.nodes[n].parent]; limb >= 0) limbs[limb].nodes.push_back(n);
  }
  for (Anatomy::Limb& limb : limbs) {
    for (int c = 0; c < rig.capsule_count; ++c) {
      if (std::ranges::find_first_of(limb.nodes, rig.capsules[c].end) != limb.nodes.end()) limb.capsules |= 1U << c;
    }
  }
  std::erase_if(limbs, [](const Anatomy::Limb& limb) { return limb.fields.sum() == 0 || limb.capsules == 0; });
  return limbs;
}

}  // namespace

Pose Pose::settled() const {
  const auto turn = fields.segment<3>(turn_field);
  Pose pose{fields, (heading * to_eigen(rotation_by<float>({turn[0], turn[1], turn[2]}))).normalized()};
  pose.fields.segment<3>(turn_field) = 0;
  return pose;
}

Fields difference(const Pose& to, const Pose& from) {
  const Eigen::AngleAxisd turn(from.heading.inverse() * to.heading);
  Fields step = to.fields - from.fields;
  step.segment<3>(turn_field) = (as_field(turn.angle()) * turn.axis()).cast<float>();
  return step;
}

std::string mirror_name(const std::string& name) {
  if (name.starts_with("left_")) return "right_" + name.substr(5);
  return name.starts_with("right_") ? "left_" + name.substr(6) : name;
}

std::vector<Skeleton::Node> nodes_of(const Skeleton& skeleton) {
  std::vector<Skeleton::Node> nodes(skeleton.joints.begin(), skeleton.joints.end());
  nodes.insert(nodes.end(), skeleton.points.begin(), skeleton.points.end());
  return nodes;
}

Anatomy::Anatomy(const Skeleton& skeleton) : skeleton(skeleton) {
  check_entries(skeleton);
  const auto all = nodes_of(skeleton);
  const int factors = std::ssize(skeleton.factors);
  const auto factor_field = [](int factor) { return static_cast<FieldIndex>(factor == 0 ? 0 : size_field + factor); };
  const auto node_named = [&](std::string_view name, int otherwise) {
    const auto found = std::ranges::find(all, name, &Skeleton::Node::name);
    return found == all.end() ? otherwise : static_cast<int>(found - all.begin());
  };

  high.setConstant(1e9F);
  low = -high;
  is_position.segment<3>(position_field) = is_turn.segment<3>(turn_field) = 1;
  is_proportion.segment(size_field, factors) = rest.segment(size_field, factors) = 1;
  low.segment(size_field, factors) = 0.6F;
  high.segment(size_field, factors) = 1.5F;
  low[size_field] = 0.4F;
  high[size_field] = 1.12F;

  int field = size_field + factors;
  for (const Skeleton::Joint& joint : skeleton.joints) {
    Rig::Joint& to = rig.joints[rig.joint_count++];
    const double angle = joint.centre.norm();
    to.centre = plain(Eigen::Quaterniond(Eigen::AngleAxisd(angle, joint.centre.normalized())));
    for (int axis = 0; axis < 3; ++axis) {
      if (!joint.axes[axis]) continue;
      to.angle[axis] = field;
      is_angle[field] = 1;
      low[field] = as_field(joint.axes[axis]->low);
      high[field] = as_field(joint.axes[axis]->high);
      rest[field] = std::clamp<float>(-as_field(angle) * joint.centre.normalized()[axis], low[field], high[field]);
      stiffness[field++] = joint.axes[axis]->stiffness;
    }
  }
  for (const Skeleton::Node& node : all) {
    mirror_node.push_back(node_named(mirror_name(node.name), rig.node_count));
    Rig::Node& to = rig.nodes[rig.node_count++];
    to.offset = as_vec3(node.offset);
    to.parent = std::max(node.parent, 0);
    std::ranges::transform(node.factors, to.stretch, factor_field);
  }
  for (const Skeleton::Capsule& capsule : skeleton.capsules) {
    Rig::Capsule& to = rig.capsules[rig.capsule_count++];
    std::ranges::copy(capsule.radii, to.radius);
    std::ranges::copy(capsule.ends, to.end);
    std::ranges::transform(capsule.factors, to.girth, factor_field);
    for (const FieldIndex girth : to.girth) is_girth[girth] = girth != 0;
  }
  for (std::size_t k = 0; k < landmark_names.size(); ++k) landmark_node[k] = node_named(landmark_names[k], -1);

  check_stance(*this);
  limbs = limbs_of(skeleton, rig);
  const Figure<float> standing = figure(at_rest());
  for (int a = 0; a < rig.capsule_count; ++a) {
    for (int b = 0; b < a; ++b) {
      if (clearance(rig, standing, a, b) > -0.02F)
        contacts.push_back({static_cast<std::uint8_t>(a), static_cast<std::uint8_t>(b)});
    }
  }
}

Rig Anatomy::rig_for(const Pose& pose) const {
  Rig turned = rig;
  turned.heading = plain(pose.heading);
  return turned;
}

Figure<float> Anatomy::figure(const Pose& pose) const {
  Figure<float> figure{};
  place(rig_for(pose), pose.state(), figure);
  return figure;
}

Nodes Anatomy::nodes(const Pose& pose) const {
  const Figure<float> placed = figure(pose);
  Nodes nodes(rig.node_count);
  for (int n = 0; n < rig.node_count; ++n) nodes[n] = {placed.nodes[n].x, placed.nodes[n].y, placed.nodes[n].z};
  return nodes;
}

std::vector<Bone> Anatomy::bones(const Pose& pose) const {
  std::vector<Bone> bones;
  for (const Skeleton::Joint& joint : skeleton.joints) {
    Eigen::Vector3d offset = (joint.parent < 0 ? 0.0 : pose.size()) * joint.offset;
    for (int axis = 0; axis < 3; ++axis) {
      if (joint.factors[axis] != 0) offset[axis] *= pose.fields[size_field + joint.factors[axis]];
    }
    bones.push_back({joint.name, joint.parent, offset});
  }
  return bones;
}

Posture Anatomy::posture(const Pose& pose) const {
  const Figure<float> placed = figure(pose);
  Posture posture{pose.position(), {to_eigen(placed.turns[0])}};
  for (int j = 1; j < rig.joint_count; ++j) {
    posture.rotations.push_back(to_eigen(placed.turns[rig.nodes[j].parent]).inverse() * to_eigen(placed.turns[j]));
  }
  return posture;
}

double Anatomy::furthest_move(const Pose& from, const Pose& to) const {
  const Nodes before = nodes(from), after = nodes(to);
  double furthest = 0;
  for (std::size_t n = 0; n < before.size(); ++n) furthest = std::max(furthest, (after[n] - before[n]).norm());
  return furthest;
}

double Anatomy::span(const Pose& build) const {
  const Figure<float> standing = figure(with_build(at_rest(), build));
  float top = -infinity, bottom = infinity;
  for (int c = 0; c < rig.capsule_count; ++c) {
    for (int k = 0; k < 2; ++k) {
      top = std::max(top, standing.nodes[rig.capsules[c].end[k]].y + standing.radii[c][k]);
      bottom = std::min(bottom, standing.nodes[rig.capsules[c].end[k]].y - standing.radii[c][k]);
    }
  }
  return top - bottom;
}

}  // namespace myriad::body
