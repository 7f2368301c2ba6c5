#pragma once
#include <opencv2/core/mat.hpp>
#include <optional>

#include "body/anatomy.hpp"
#include "myriad/camera.hpp"

namespace myriad::body {

/// The space around a person. Its pixels are a fixed share of their height, so a child costs as an adult does.
struct Region {
  Nodes points;
  double height;

  double margin() const { return height / 5; }
  double metres_per_pixel() const { return height / 180; }
};

/// A pinhole at a camera's centre, turned toward a region and zoomed to it. Scoring then needs no lens model, and
/// costs the same at any resolution.
struct Crop {
  /// None if the region is behind the camera, or all but touches it.
  static std::optional<Crop> of(const Camera& camera, const Region& region);

  Pinhole pinhole() const;

  /// For a coarse grid of its pixels, those of the camera that they show.
  cv::Mat sources(const Camera& camera) const;

  /// Values at that grid, at every pixel.
  cv::Mat filled_in(const cv::Mat& coarse) const;

  Eigen::Matrix3d pixel_from_direction;
  Eigen::Vector3d centre;
  double focal;
  cv::Size size;
};

}  // namespace myriad::body
