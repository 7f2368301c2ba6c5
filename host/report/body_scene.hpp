#pragma once
#include <Eigen/Core>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <vector>

#include "myriad/body_motion.hpp"
#include "report/stage.hpp"

namespace myriad {

/// Draws a frame of a body's video: the skeleton over every view, a 3-D view beside them, and a line of status above.
class BodyScene {
 public:
  /// The cameras must have their sizes.
  BodyScene(std::vector<Camera> cameras, const Eigen::Vector3d& up);

  /// Even, as H.264 needs.
  cv::Size size() const { return stage_panel_.br(); }

  /// Takes a view for each camera, and seconds since the start. The 3-D view follows the person from call to call.
  cv::Mat draw(std::span<const View> views, std::span<const Bone> bones, const BodyEstimate& estimate, double time);

 private:
  void follow(const BodyEstimate& estimate, double time);

  std::vector<Camera> cameras_;
  Stage stage_;
  std::vector<cv::Rect> tiles_;
  cv::Rect stage_panel_;
  Eigen::Vector3d target_;
  std::optional<double> followed_at_;
};

}  // namespace myriad
