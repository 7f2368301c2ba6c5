#pragma once
#include <cstdint>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <optional>
#include <span>
#include <vector>

#include "myriad/backend.hpp"
#include "myriad/error.hpp"
#include "myriad/models/contour.hpp"
#include "myriad/status.hpp"

namespace myriad {

/// Pixels, in order round a shape, in either direction.
using Outline = std::vector<cv::Point2d>;

/// An outline that cannot be followed. The tracker reads no files, so its caller adds the place.
class OutlineError : public InputError {
 public:
  using InputError::InputError;
};

struct ContourSettings {
  std::optional<std::size_t> particles{};
  double edge_weight = 8, colour_weight = 35;
  double reseed = 0.3;
  double adaptation = 0.06;
  std::uint64_t seed = 1;
  Backend backend = Backend::automatic;
  int threads = 0;
};

struct ContourEstimate {
  contour::ShapeVector<float> shape;  ///< While it is lost, the last one that was seen.
  Status status;
  double fit;  ///< Its log likelihood over that of recent frames: about 1 in full view, and 0 on bare clutter.
  double ess;
};

/// Follows an outline through a video. Frames are 8-bit BGR, all of one size.
class ContourTracker {
 public:
  /// Without `dynamics`, it takes ones that suit the outline's size.
  ContourTracker(const cv::Mat& first_frame, const Outline& outline, const ContourSettings& settings = {},
                 const std::optional<contour::Dynamics>& dynamics = {});
  ~ContourTracker();

  /// Takes the next frame. An empty one stands for a frame that was dropped.
  const ContourEstimate& update(const cv::Mat& frame);
  const ContourEstimate& estimate() const;

  /// Points along the spline, in the estimated shape.
  Outline outline() const;

  const contour::Dynamics& dynamics() const;
  const Device& device() const;
  std::size_t particles() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// The likeliest dynamics, given the estimates of consecutive frames. Only those that are `tracking` count.
contour::Dynamics learn_dynamics(std::span<const ContourEstimate> track);

}  // namespace myriad
