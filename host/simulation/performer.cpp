#include "simulation/performer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace myriad {
namespace {

using Eigen::Isometry3d;
using Eigen::Matrix3d;
using Eigen::Vector3d;
using Joints = std::vector<Isometry3d>;

/// Of an adult of 1.75 m: ankle to hip, ankle to the base of the skull, and the least from the shoulders to there.
constexpr double adult_leg = 0.85, adult_ankle_to_skull = 1.52, shortest_neck = 0.15;

Vector3d between(const Joints& joints, std::size_t from, std::size_t to) {
  return joints[to].translation() - joints[from].translation();
}

Vector3d middle(const Joints& joints, const std::array<Limbs::Chain, 2>& pair, int link) {
  return (joints[pair[0][link]].translation() + joints[pair[1][link]].translation()) / 2;
}

/// Axes with y along `along`, and z as near to `front` as that allows.
Matrix3d axes_along(const Vector3d& along, const Vector3d& front) {
  const Vector3d y = along.normalized(), side = y.cross(front);
  const Vector3d x = side.isZero() ? y.unitOrthogonal() : side.normalized();
  return (Matrix3d() << x, y, x.cross(y)).finished();
}

Isometry3d frame_at(const Vector3d& origin, const Matrix3d& axes) {
  Isometry3d frame(axes);
  frame.translation() = origin;
  return frame;
}

double leg_length(const Joints& joints, const Limbs::Chain& leg) {
  return between(joints, leg[0], leg[1]).norm() + between(joints, leg[1], leg[2]).norm();
}

/// A common unit if one gives the legs a grown person's length, or else whatever does.
double judge_unit(double leg) {
  constexpr double inch = 0.0254, cmu = inch / 0.45;
  for (const double unit : {1.0, 0.01, 0.001, inch, cmu}) {
    if (leg * unit > 0.6 && leg * unit < 1.05) return unit;
  }
  return adult_leg / leg;
}

Vector3d nearest_axis(const Vector3d& direction) {
  Eigen::Index axis = 0;
  direction.cwiseAbs().maxCoeff(&axis);
  return Vector3d::Unit(axis) * std::copysign(1.0, direction[axis]);
}

}  // namespace

void Stance::move(const Isometry3d& motion) {
  for (Isometry3d* frame : {&pelvis, &chest, &head}) *frame = motion * *frame;
  for (Limb* limb : {&arms[0], &arms[1], &legs[0], &legs[1]}) {
    for (BodySegment& segment : *limb) segment.frame = motion * segment.frame;
  }
}

Performer::Performer(BvhClip clip, const ClipSettings& settings)
    : clip_(std::move(clip)), limbs_(find_limbs(clip_.animation)) {
  const Joints upright = upright_joints();
  const double leg = leg_length(upright, limbs_.legs[0]);
  unit_ = settings.unit.value_or(judge_unit(leg));
  measure(upright);
  if (size_ < 0.3 || size_ > 2) {
    throw ClipError(
        fmt::format("with a unit of {:.6g} m the figure is {:.3g} m tall; set unit to the metres in one "
                    "of the clip's units, such as {:.6g}",
                    unit_, adult_height * size_, judge_unit(leg)));
  }

  const Vector3d up = settings.up ? Vector3d::Unit(static_cast<int>(*settings.up))
                                  : nearest_axis(middle(upright, limbs_.arms, 0) - middle(upright, limbs_.legs, 2));
  const Vector3d across = up.x() == 0 ? Vector3d::UnitX() : Vector3d::UnitY();
  world_from_clip_ << across.transpose(), up.cross(across).transpose(), up.transpose();
  trim(settings);
}

/// The rest pose, or the first frame where the rest pose is a heap, as when every offset lies along one axis.
Joints Performer::upright_joints() const {
  const Animation& animation = clip_.animation;
  Joints rest = animation.place({Vector3d::Zero(), {animation.bones.size(), Eigen::Quaterniond::Identity()}});
  const Vector3d trunk = middle(rest, limbs_.arms, 0) - middle(rest, limbs_.legs, 0);
  const bool stands = std::ranges::all_of(limbs_.legs, [&](const Limbs::Chain& leg) {
    return between(rest, leg[2], leg[0]).normalized().dot(trunk.normalized()) > 0.8;
  });
  Joints upright = stands ? std::move(rest) : animation.place(animation.frames.front());

  for (const Limbs::Chain& chain : {limbs_.arms[0], limbs_.arms[1], limbs_.legs[0], limbs_.legs[1]}) {
    if (between(upright, chain[0], chain[1]).isZero() || between(upright, chain[1], chain[2]).isZero()) {
      throw ClipError("has an arm or a leg with a bone of no length; check its OFFSET lines");
    }
  }
  return upright;
}

void Performer::measure(const Joints& upright) {
  const Vector3d neck = middle(upright, limbs_.arms, 0), trunk = neck - middle(upright, limbs_.legs, 0);
  const Vector3d left = between(upright, limbs_.legs[1][0], limbs_.legs[0][0]);
  if (left.cross(trunk).isZero()) throw ClipError("has a trunk of no width or no height; check its OFFSET lines");
  const double neck_length = unit_ * (upright[limbs_.head].translation() - neck).norm();
  size_ = (unit_ * (leg_length(upright, limbs_.legs[0]) + trunk.norm()) + neck_length) / adult_ankle_to_skull;
  neck_shortfall_ = std::max(0.0, shortest_neck * size_ - neck_length);

  const Matrix3d body = axes_along(neck - middle(upright, limbs_.legs, 2), left.cross(trunk));
  for (const Isometry3d& joint : upright) joint_from_body_.emplace_back(joint.linear().transpose() * body);
  // Legs may be splayed at rest, and their soles with them.
  for (const auto& [hip, knee, ankle, toe] : limbs_.legs) {
    const Vector3d front = toe == ankle ? body.col(2) : between(upright, ankle, toe);
    joint_from_body_[ankle] = upright[ankle].linear().transpose() * axes_along(between(upright, ankle, hip), front);
  }
}

void Performer::trim(const ClipSettings& settings) {
  std::vector<Posture>& frames = clip_.animation.frames;
  const auto largest_move = [&](std::size_t frame) {
    const Joints before = clip_.animation.place(frames[frame]), after = clip_.animation.place(frames[frame + 1]);
    double metres = 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
      metres = std::max(metres, unit_ * (after[i].translation() - before[i].translation()).norm());
    }
    return metres;
  };
  const bool opens_with_added_pose = frames.size() > 2 && largest_move(0) > 0.1 + 3 * largest_move(1);

  const int final_frame = frames.size() - 1, last = settings.last_frame.value_or(final_frame);
  first_frame_ = settings.first_frame.value_or(opens_with_added_pose && last > 0 ? 1 : 0);
  if (first_frame_ > last || last > final_frame) {
    throw ClipError(fmt::format("has no frames {} to {}; set first_frame and last_frame in order, within 0 to {}",
                                first_frame_, last, final_frame));
  }
  frames.resize(last + 1);
  frames.erase(frames.begin(), frames.begin() + first_frame_);
}

Posture Performer::posture_at(double time) const {
  const std::vector<Posture>& frames = clip_.animation.frames;
  const double position = std::clamp(time / clip_.frame_time, 0.0, frames.size() - 1.0);
  const double share = position - std::floor(position);
  Posture posture = frames[static_cast<std::size_t>(position)];
  const Posture& next = frames[static_cast<std::size_t>(std::ceil(position))];
  posture.root += share * (next.root - posture.root);
  for (std::size_t i = 0; i < next.rotations.size(); ++i) {
    posture.rotations[i] = posture.rotations[i].slerp(share, next.rotations[i]);
  }
  return posture;
}

Stance Performer::at(double time) const {
  Joints joints = clip_.animation.place(posture_at(time));
  for (Isometry3d& joint : joints) joint.translation() *= unit_;

  const auto axes = [&](std::size_t joint) -> Matrix3d { return joints[joint].linear() * joint_from_body_[joint]; };
  const auto segment = [&](std::size_t joint, const Vector3d& along) -> BodySegment {
    return {frame_at(joints[joint].translation(), axes_along(along, axes(joint).col(2))), along.norm()};
  };
  const auto bone = [&](std::size_t from, std::size_t to) { return segment(from, between(joints, from, to)); };

  Stance stance{};
  stance.size = size_;
  stance.pelvis = frame_at(middle(joints, limbs_.legs, 0), axes(limbs_.pelvis));
  const Vector3d spine = axes(limbs_.chest).col(1), shoulders = between(joints, limbs_.arms[1][0], limbs_.arms[0][0]);
  const Vector3d front = shoulders.cross(spine);
  stance.chest =
      frame_at(middle(joints, limbs_.arms, 0), axes_along(front.isZero() ? spine : front.cross(shoulders), front));
  stance.head = frame_at(joints[limbs_.head].translation() + neck_shortfall_ * spine, axes(limbs_.head));
  for (int side = 0; side < 2; ++side) {
    const auto [shoulder, elbow, wrist, finger] = limbs_.arms[side];
    const Vector3d hand = finger == wrist ? between(joints, elbow, wrist) : between(joints, wrist, finger);
    stance.arms[side] = {bone(shoulder, elbow), bone(elbow, wrist), segment(wrist, hand)};
    const auto [hip, knee, ankle, toe] = limbs_.legs[side];
    stance.legs[side] = {bone(hip, knee), bone(knee, ankle), segment(ankle, axes(ankle).col(1))};
  }
  stance.move(Isometry3d(world_from_clip_));
  return stance;
}

}  // namespace myriad
