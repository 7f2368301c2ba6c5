#pragma once
#include <Eigen/Core>
#include <cstddef>
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

#include "myriad/body_motion.hpp"
#include "myriad/camera.hpp"
#include "myriad/view.hpp"
#include "report/page.hpp"

namespace myriad {

struct JointErrors;

/// Keeps a few stills of a recording as it passes, then draws the motion that was found: over each view, in three
/// dimensions, and in plots over time.
class BodyReport {
 public:
  /// The cameras must have their sizes.
  BodyReport(std::vector<Camera> cameras, const Eigen::Vector3d& up);

  /// Takes each frame that the tracker gets. `frame` counts those from 0, as the motion's vectors do.
  void add_views(std::size_t frame, std::span<const View> views);

  /// The frames whose views are kept: evenly spaced from the first, and four to six once there have been as many.
  std::vector<std::size_t> still_frames() const;

  /// `errors` compare the motion with a reference; null without one.
  void add_to(Page& page, const BodyMotion& motion, const JointErrors* errors) const;

 private:
  struct Instant {
    std::size_t frame;
    std::vector<cv::Mat> stills;  // One for each camera.
  };

  Figure overlay_strip(std::size_t camera, const BodyMotion& motion) const;
  Figure stage_strip(const BodyMotion& motion) const;

  std::vector<Camera> cameras_;
  Eigen::Vector3d up_;
  std::vector<Instant> instants_;
  std::size_t stride_ = 1;  // Frames from one instant to the next.
};

}  // namespace myriad
