#pragma once
#include <array>
#include <opencv2/core/mat.hpp>
#include <string_view>
#include <vector>

namespace myriad {

/// The points on which the usual keypoint models agree. Left and right are the person's own, and alternate.
inline constexpr std::array<std::string_view, 24> landmark_names{
    "nose",          "head_top",       "left_eye",       "right_eye",       "left_ear",   "right_ear",
    "left_shoulder", "right_shoulder", "left_elbow",     "right_elbow",     "left_wrist", "right_wrist",
    "left_hip",      "right_hip",      "left_knee",      "right_knee",      "left_ankle", "right_ankle",
    "left_big_toe",  "right_big_toe",  "left_small_toe", "right_small_toe", "left_heel",  "right_heel"};

struct Keypoint {
  float x = 0, y = 0;    ///< In pixels of the distorted image.
  float confidence = 0;  ///< From 0, for a point that is missing, to 1.
};

/// One person in one image, in the order of `landmark_names`.
using Keypoints = std::array<Keypoint, landmark_names.size()>;

/// What one camera shows at one instant. Any part may be empty.
struct View {
  cv::Mat image;                  ///< 8-bit BGR, of the camera's size. It needs a background or a mask.
  cv::Mat mask;                   ///< 8-bit grey, of the camera's size: over 127 on people.
  std::vector<Keypoints> people;  ///< In any order.
};

}  // namespace myriad
