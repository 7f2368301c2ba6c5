#include "capture/settings.hpp"

#include <array>

namespace myriad {

CalibrationHints CaptureSettings::hints() const {
  CalibrationHints hints;
  if (unit) hints.metres_per_unit = std::array{1.0, 0.01, 0.001}[static_cast<int>(*unit)];
  if (up) hints.up = (*up < Up::minus_x ? 1 : -1) * Eigen::Vector3d::Unit(static_cast<int>(*up) % 3);
  return hints;
}

void declare(Settings& settings, CaptureSettings& capture) {
  using enum CaptureSettings::Unit;
  using enum CaptureSettings::Up;
  using enum KeypointLayout;
  std::vector<std::pair<std::string, KeypointLayout>> layouts;
  for (const KeypointLayout layout : {coco_17, body_25, body_25b, halpe_26})
    layouts.emplace_back(to_string(layout), layout);

  settings.add("calibration", capture.calibration, "A file of Pose2Sim, Anipose, Caliscope, EasyMocap or Panoptic.");
  settings.add("videos", capture.videos, "A folder with a video, or a folder of images, for each camera.");
  settings.add("backgrounds", capture.backgrounds,
               "A folder with each camera's image or video of the empty scene. Without it, they are estimated.");
  settings.add("masks", capture.masks, "A folder with each camera's video or folder of masks, white on people.");
  settings.add("keypoints", capture.keypoints, "A folder with a folder of OpenPose JSON files for each camera.");
  settings.add("streams", capture.streams, "Track live: each camera's device number, device path or URL.");
  settings.add("mask_streams", capture.mask_streams, "Live masks, in the same form.");
  settings.add("keypoint_layout", capture.keypoint_layout, layouts, "Without it, it is told from the files.");
  settings.add("fps", capture.fps, "Hz", {1, 10000}, "The cameras' frame rate. Without it, the videos'.");
  settings.add("unit", capture.unit, {{"m", m}, {"cm", cm}, {"mm", mm}},
               "The calibration's unit of length. Without it, it is judged from the cameras.");
  settings.add("up", capture.up,
               {{"+x", plus_x}, {"+y", plus_y}, {"+z", plus_z}, {"-x", minus_x}, {"-y", minus_y}, {"-z", minus_z}},
               "The calibration's up axis. Without it, it is judged from the cameras.");
}

}  // namespace myriad
