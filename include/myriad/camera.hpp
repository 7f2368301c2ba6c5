#pragma once
#include <Eigen/Geometry>
#include <array>
#include <optional>
#include <string>

namespace myriad {

/// A calibrated camera, as OpenCV models it: x right, y down, z forward, and pixel centres at whole numbers.
struct Camera {
  std::string name;
  int width = 0, height = 0;  ///< In pixels; 0 where the calibration does not say.
  Eigen::Matrix3d matrix = Eigen::Matrix3d::Identity();
  std::array<double, 8> distortion{};  ///< k1, k2, p1, p2, k3, k4, k5, k6; for a fisheye, k1 to k4.
  bool fisheye = false;
  Eigen::Isometry3d camera_from_world = Eigen::Isometry3d::Identity();  ///< In metres.

  Eigen::Vector3d centre() const { return camera_from_world.inverse().translation(); }

  /// The pixel, which may be off the image. There is none behind the camera, or where the lens model folds back.
  std::optional<Eigen::Vector2d> project(const Eigen::Vector3d& world) const;

  /// The unit direction, in the world, of what a pixel shows.
  Eigen::Vector3d ray(const Eigen::Vector2d& pixel) const;
};

}  // namespace myriad
