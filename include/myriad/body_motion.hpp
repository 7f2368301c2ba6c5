#pragma once
#include <Eigen/Core>
#include <string>
#include <vector>

#include "myriad/animation.hpp"
#include "myriad/status.hpp"

namespace myriad {

/// How well the body explains each camera's view, from 0 to 1. NaN where a camera gave nothing to go by.
using Agreement = std::vector<float>;

/// What the tracker believes after one frame, from that frame and earlier ones.
struct BodyEstimate {
  Status status = Status::lost;
  /// In metres, in the calibration's frame, in the order of the tracker's `bones()`. Empty until a person is found.
  std::vector<Eigen::Vector3d> joints;
  Agreement agreement;
};

/// A whole recording, smoothed. Each vector has an entry for each frame that the tracker was given.
struct BodyMotion {
  /// In metres, in the calibration's frame. With no rotations the body stands along +y and faces +z.
  Animation animation;
  std::vector<double> times;
  std::vector<Status> statuses;
  std::vector<Agreement> agreement;
  double height = 0;                  ///< Of the fitted body, standing.
  std::vector<std::string> warnings;  ///< They name cameras that disagree with the rest, or run late.
};

}  // namespace myriad
