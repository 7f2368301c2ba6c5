#pragma once
#include <opencv2/core/mat.hpp>
#include <string>

namespace myriad {

/// Empty if the bytes are not a whole image. `mode` is one of cv::ImreadModes. Standard error is muted meanwhile.
cv::Mat decode_image(const std::string& bytes, int mode);

/// For a program whose other threads may be writing there. Call it before the first image is decoded.
void never_mute_stderr();

}  // namespace myriad
