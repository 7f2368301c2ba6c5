#pragma once
#include <functional>
#include <opencv2/core/mat.hpp>

#include "capture/inputs.hpp"

namespace myriad {

/// An image of the empty scene, or the median of a video or of a folder of images.
cv::Mat read_background(
    const Input& input, const std::function<void()>& on_sample = [] {});

/// The median of frames spread over a video. Throws an InputError if the person would be left in it.
cv::Mat estimate_background(
    const Input& video, const std::function<void()>& on_sample = [] {});

}  // namespace myriad
