#include "body/studio_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "myriad/error.hpp"

namespace myriad::body {
namespace {

void check_image(const Camera& camera, const cv::Mat& image, const char* what, int type) {
  if (image.empty()) return;
  if (image.type() != type) {
    throw InputError(
        fmt::format("camera {}: give its {} in 8-bit {}", camera.name, what, type == CV_8UC3 ? "BGR" : "grey"));
  }
  if (image.cols != camera.width || image.rows != camera.height) {
    throw InputError(fmt::format("camera {}: its {} is {}x{}, but it was calibrated at {}x{}", camera.name, what,
                                 image.cols, image.rows, camera.width, camera.height));
  }
}

}  // namespace

void check(const Studio& studio) {
  const std::size_t count = studio.cameras.size();
  if (count < 2 || count > max_cameras) {
    throw InputError(fmt::format("tracking a body takes 2 to {} cameras, not {}", max_cameras, count));
  }
  if (!studio.backgrounds.empty() && studio.backgrounds.size() != count) {
    throw InputError(fmt::format("there are {} backgrounds for {} cameras", studio.backgrounds.size(), count));
  }
  if (!(std::abs(studio.up.norm() - 1) < 1e-3)) throw InputError("give the up direction as a unit vector");
  for (std::size_t c = 0; c < count; ++c) {
    const Camera& camera = studio.cameras[c];
    const bool is_sound = camera.width > 0 && camera.height > 0 && camera.matrix.allFinite() &&
                          camera.matrix.diagonal().minCoeff() > 0 && camera.camera_from_world.matrix().allFinite();
    if (!is_sound) throw InputError(fmt::format("camera {} needs a size, focal lengths and a pose", camera.name));
    const Eigen::Matrix3d rotation = camera.camera_from_world.linear();
    if (!rotation.isUnitary(0.01) || rotation.determinant() < 0)
      throw InputError(fmt::format("camera {}: its pose must be a rotation and a translation", camera.name));
    if (!std::ranges::all_of(camera.distortion, [](double term) { return std::isfinite(term); }))
      throw InputError(fmt::format("camera {}: its distortion is not finite", camera.name));
    if (!studio.backgrounds.empty()) check_image(camera, studio.backgrounds[c], "background", CV_8UC3);
  }
}

void check(const Studio& studio, std::span<const View> views) {
  if (views.size() != studio.cameras.size()) {
    throw InputError(fmt::format("there are {} views for {} cameras", views.size(), studio.cameras.size()));
  }
  for (std::size_t c = 0; c < views.size(); ++c) {
    const Camera& camera = studio.cameras[c];
    check_image(camera, views[c].image, "image", CV_8UC3);
    check_image(camera, views[c].mask, "mask", CV_8UC1);
    for (const Keypoints& person : views[c].people) {
      for (const Keypoint& point : person) {
        if (point.confidence == 0 ||
            (std::isfinite(point.x + point.y) && point.confidence > 0 && point.confidence <= 1))
          continue;
        throw InputError(fmt::format("camera {}: a keypoint needs a place and a confidence from 0 to 1", camera.name));
      }
    }
  }
}

}  // namespace myriad::body
