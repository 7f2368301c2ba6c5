#pragma once
#include <Eigen/Core>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "myriad/animation.hpp"
#include "myriad/camera.hpp"
#include "myriad/view.hpp"
#include "report/colour.hpp"
#include "report/point.hpp"

// What the video and the report of a body both draw with.
namespace myriad {

/// The sides have the colours of a plot's first two series, lightened to stand out on a photograph.
namespace body_colours {
inline constexpr Colour left = 0x60a5fa, right = 0xfb923c, middle = 0xf1f5f9, keypoint = palette::mint;
}  // namespace body_colours

/// A skeleton at one instant. It has a joint for each bone, or none at all.
struct Body {
  std::span<const Bone> bones;
  std::span<const Eigen::Vector3d> joints;
};

/// Where a camera shows a point, from the top left corner of its image; a gap where it does not.
Point pixel_of(const Camera& camera, const Eigen::Vector3d& world);

/// The camera whose whole image is a part of this one's, scaled to `size`.
Camera cropped(Camera camera, const cv::Rect2d& part, cv::Size size);
inline Camera resized(const Camera& camera, cv::Size size) {
  return cropped(camera, cv::Rect2d(0, 0, camera.width, camera.height), size);
}

/// A view's image, or else its mask, or else a blank, at `size` and with its keypoints as dots.
cv::Mat draw_view(const Camera& camera, const View& view, cv::Size size);

/// Draws bones of so many pixels, the nearest on top, on a picture of the camera's size.
void draw_skeleton(cv::Mat& picture, const Camera& camera, const Body& body, int width);

}  // namespace myriad
