#pragma once
#include <opencv2/core.hpp>

namespace myriad {

/// A mask that is white on people. Segmenters often give their labels as they are: 0 and 1.
inline cv::Mat whitened(const cv::Mat& mask) { return cv::norm(mask, cv::NORM_INF) == 1 ? cv::Mat(mask * 255) : mask; }

}  // namespace myriad
