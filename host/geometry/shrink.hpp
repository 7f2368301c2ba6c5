#pragma once
#include <opencv2/imgproc.hpp>

namespace myriad {

/// A smaller picture. Averaging all the pixels of a large one would cost more than decoding it, so each new pixel is
/// the mean of four, or of sixteen.
inline cv::Mat shrunk(const cv::Mat& image, cv::Size size) {
  cv::Mat samples = image, small;
  if (image.cols > 3 * size.width) cv::resize(image, samples, size * 2);
  cv::resize(samples, small, size);
  return small;
}

}  // namespace myriad
