#pragma once
#include <cstdint>
#include <vector>

#include "myriad/camera.hpp"
#include "myriad/formats/joints.hpp"
#include "myriad/view.hpp"
#include "simulation/generated_clips.hpp"
#include "simulation/performer.hpp"

namespace myriad {

class Settings;

struct StudioSettings {
  ClipSettings clip{};
  int cameras = 4;
  int width = 640, height = 480;
  double fps = 60;
  std::uint64_t seed = 1;
  double noise = 3;
  double exposure_drift = 0.04;
  bool bystander = false;
  bool masks = false, keypoints = false;
  double keypoint_noise = 0.015;
};

void declare(Settings& settings, StudioSettings& studio);

/// A person who performs a clip in a cluttered room, as calibrated cameras see it. The world is in metres with Z up,
/// and its origin is on the floor, in the middle of the action.
class StudioSimulation {
 public:
  /// Throws ClipError about the clip, and InputError about the settings.
  explicit StudioSimulation(BvhClip clip, const StudioSettings& settings = {});

  const Performer& performer() const { return performer_; }
  const std::vector<Camera>& cameras() const { return cameras_; }
  std::size_t frames() const { return frames_; }
  double time(std::size_t frame) const { return frame / settings_.fps; }

  /// A photograph of the empty room from each camera.
  std::vector<cv::Mat> backgrounds() const;

  /// One for each camera. A frame is the same whenever, and from whichever thread, it is asked for.
  std::vector<View> views(std::size_t frame) const;

  /// The true joints. `pelvis` lies between the hips, `neck` between the shoulders, and `head` between the ears.
  JointTable reference() const;

 private:
  Stance subject_at(std::size_t frame) const;
  Stance bystander_at(std::size_t frame) const;
  std::vector<Eigen::Vector3d> centre_action();

  StudioSettings settings_;
  Performer performer_, walker_;
  std::size_t frames_;
  Eigen::Vector3d shift_ = Eigen::Vector3d::Zero();  ///< From the clip's origin to ours.
  double action_radius_ = 0;
  std::vector<Camera> cameras_;
  std::vector<cv::Mat> rooms_;  ///< Without noise.
  cv::Mat noise_;               ///< Larger than an image; each exposure takes another part of it.
};

}  // namespace myriad
