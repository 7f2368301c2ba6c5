#pragma once
#include <opencv2/core/mat.hpp>
#include <span>

namespace myriad {

enum class Ghost { none, nothing_moves, stays_too_long };

/// Whether the median of a video's frames, all 8-bit BGR, may still show the person.
Ghost find_ghost(std::span<const cv::Mat> frames, const cv::Mat& median);

}  // namespace myriad
