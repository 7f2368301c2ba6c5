#pragma once
#include <cstdint>
#include <optional>

#include "myriad/formats/bvh.hpp"
#include "simulation/limbs.hpp"

namespace myriad {

inline constexpr double adult_height = 1.75;

enum class ClipAxis : std::uint8_t { x, y, z };

/// What a BVH file does not say. Whatever is left out is judged from the figure.
struct ClipSettings {
  std::optional<double> unit{};
  std::optional<ClipAxis> up{};
  std::optional<int> first_frame{}, last_frame{};
};

/// A part of a body. Its frame has y along it, and z toward its front.
struct BodySegment {
  Eigen::Isometry3d frame;
  double length = 0;

  Eigen::Vector3d start() const { return frame.translation(); }
};

/// A body at one instant.
struct Stance {
  using Limb = std::array<BodySegment, 3>;  ///< From the trunk outward. A foot has y up, and z toward the toes.

  double size;                            ///< Its height over `adult_height`.
  Eigen::Isometry3d pelvis, chest, head;  ///< Between the hips, between the shoulders, and at the base of the skull.
  std::array<Limb, 2> arms, legs;         ///< Left, then right.

  void move(const Eigen::Isometry3d& motion);
};

/// Plays a clip as a person, in metres with Z up.
class Performer {
 public:
  /// Throws ClipError.
  explicit Performer(BvhClip clip, const ClipSettings& settings = {});

  double seconds() const { return (clip_.animation.frames.size() - 1) * clip_.frame_time; }
  double unit() const { return unit_; }
  int first_frame() const { return first_frame_; }

  /// `time` counts from the first frame that is played.
  Stance at(double time) const;

 private:
  using Joints = std::vector<Eigen::Isometry3d>;

  Joints upright_joints() const;
  void measure(const Joints& upright);
  void trim(const ClipSettings& settings);
  Posture posture_at(double time) const;

  BvhClip clip_;
  Limbs limbs_;
  double unit_ = 1, size_ = 1;
  double neck_shortfall_ = 0;  ///< Some skeletons put the head's joint down between the shoulders.
  int first_frame_ = 0;
  Eigen::Matrix3d world_from_clip_;
  std::vector<Eigen::Matrix3d> joint_from_body_;  ///< The upright body's left, up and front, in each joint's frame.
};

}  // namespace myriad
