#pragma once
#include "myriad/contour_tracker.hpp"

namespace myriad::contour {

/// Turns frames into the pictures of `Cues`, and knows the object's colours. Its lengths are cells.
class Looks {
 public:
  /// A cell is `shrink` pixels wide. `radius` is the object's.
  Looks(int shrink, double radius) : shrink_(shrink), radius_(radius) {}

  /// Reads a frame. The rest is about that frame.
  void see(const cv::Mat& frame);

  /// Moves the colours of the object and of the background so far towards those in and out of an outline, in pixels.
  void learn(const Outline& outline, double rate);

  const cv::Mat1b& grey() const { return grey_; }
  cv::Mat1b calm() const;
  const cv::Mat1b& colour() const { return colour_; }

  /// Pixels drawn evenly from where the object's colours make a blob of its size that is no decoy.
  Outline blobs(int count) const;

 private:
  cv::Mat1f histogram(const cv::Mat1b& mask) const;
  void paint();

  int shrink_;
  double radius_;
  cv::Mat1b grey_, colour_;
  cv::Mat1b blobs_;   ///< How far the colour about a cell stands out from its surroundings.
  cv::Mat1f decoys_;  ///< The blobs that were there while the object was seen elsewhere.
  cv::Mat1w bins_;
  cv::Mat1f first_, object_, background_;
};

}  // namespace myriad::contour
