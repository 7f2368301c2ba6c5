#pragma once
#include <Eigen/Core>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "report/body_drawing.hpp"

namespace myriad {

/// The studio in three dimensions: a floor with a grid of half metres, the cameras, and a body with its shadow.
class Stage {
 public:
  Stage(std::vector<Camera> cameras, const Eigen::Vector3d& up);

  /// Where the cameras' lines of sight come closest to meeting.
  const Eigen::Vector3d& focus() const { return focus_; }

  /// Learns where the floor is from a tracked body.
  void stand(std::span<const Eigen::Vector3d> joints);

  /// Looks at `target` from the side of the first camera, turned about the vertical by so many radians.
  cv::Mat draw(cv::Size size, const Eigen::Vector3d& target, double turn, const Body& body) const;

  /// All the cameras and the body, from above, on a square.
  cv::Mat draw_plan(int side, const Body& body) const;

 private:
  Eigen::Vector3d on_floor(const Eigen::Vector3d& point) const;
  void draw_grid(cv::Mat& picture, const Camera& eye, const Eigen::Vector3d& target) const;
  void draw_cameras(cv::Mat& picture, const Camera& eye, double length) const;

  std::vector<Camera> cameras_;
  Eigen::Vector3d up_, across_, along_, focus_;
  double lowest_;  // The least height of any joint so far.
};

/// The middle of the box around some joints.
Eigen::Vector3d middle_of(std::span<const Eigen::Vector3d> joints);

}  // namespace myriad
