#pragma once
#include <opencv2/core/mat.hpp>

namespace myriad::body {

/// How an image's light differs from its background's. Phones vary it across the image too.
struct Exposure {
  static inline const cv::Size grid{40, 40};

  /// `occupied`, of the size `grid`, is nonzero where the person may be.
  Exposure(const cv::Mat& image, const cv::Mat& background, const cv::Mat& occupied);

  cv::Mat gain;  ///< Three floats for each cell of `grid`, which spans the image.
  float noise;   ///< In grey levels.
};

}  // namespace myriad::body
