#pragma once
#include <Eigen/Geometry>
#include <array>
#include <string>
#include <vector>

#include "myriad/animation.hpp"
#include "myriad/models/body.hpp"
#include "myriad/skeleton.hpp"
#include "myriad/view.hpp"

namespace myriad::body {

using Fields = Eigen::Array<float, field_count, 1>;

/// Each node's place in the world.
using Nodes = std::vector<Eigen::Vector3d>;

inline State<float> as_state(const Fields& fields) {
  State<float> state;
  Fields::Map(state.field) = fields;
  return state;
}

inline Vec3<float> as_vec3(const Eigen::Vector3d& vector) {
  const Eigen::Vector3f floats = vector.cast<float>();
  return {floats.x(), floats.y(), floats.z()};
}

struct Pose {
  Fields fields;
  Eigen::Quaterniond heading;

  Eigen::Vector3d position() const { return fields.segment<3>(position_field).cast<double>(); }
  float size() const { return fields[size_field]; }
  State<float> state() const { return as_state(fields); }

  /// The same pose with its turn moved into the heading.
  Pose settled() const;
};

/// What it takes to go from one settled pose to another.
Fields difference(const Pose& to, const Pose& from);

/// "right_knee" for "left_knee" and the other way round; any other name stays.
std::string mirror_name(const std::string& name);

/// The joints, and then the points.
std::vector<Skeleton::Node> nodes_of(const Skeleton& skeleton);

/// A skeleton with its fields dealt out, and what follows from its tree.
struct Anatomy {
  /// A chain of joints that hangs from the trunk.
  struct Limb {
    Fields fields = Fields::Zero();  ///< 1 for its angles.
    std::uint32_t capsules = 0;      ///< A bit for each that it moves.
    std::vector<int> nodes;
    bool is_left = false, is_paired = false;
  };

  /// Throws an InputError if the tracker cannot take this skeleton.
  explicit Anatomy(const Skeleton& skeleton);

  Fields is_posing() const { return is_position + is_turn + is_angle; }
  Pose at_rest() const { return {rest, Eigen::Quaterniond::Identity()}; }
  Pose with_build(const Pose& pose, const Pose& build) const {
    return {(is_proportion > 0).select(build.fields, pose.fields), pose.heading};
  }

  Rig rig_for(const Pose& pose) const;
  Figure<float> figure(const Pose& pose) const;
  Nodes nodes(const Pose& pose) const;
  std::vector<Bone> bones(const Pose& pose) const;
  Posture posture(const Pose& pose) const;
  /// How far any node is from where it was, in metres.
  double furthest_move(const Pose& from, const Pose& to) const;
  /// From the lowest capsule to the highest, when standing.
  double span(const Pose& build) const;
  double height(const Pose& build) const { return skeleton.height * span(build) / span(at_rest()); }

  Skeleton skeleton;
  Rig rig{};
  /// 1 for the fields of each kind, else 0. The size is among the proportions.
  Fields is_position = Fields::Zero(), is_turn = is_position, is_angle = is_position, is_proportion = is_position;
  Fields is_girth = is_position;  ///< Of the proportions.
  Fields low, high;
  Fields rest = Fields::Zero();  ///< Standing, at the skeleton's own size.
  Fields stiffness = Fields::Ones();
  std::vector<Limb> limbs;
  std::vector<Contact> contacts;  ///< All that are apart at rest.
  std::vector<int> mirror_node;
  std::array<int, landmark_names.size()> landmark_node{};  ///< -1 where the skeleton lacks it.
};

}  // namespace myriad::body
