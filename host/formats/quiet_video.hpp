#pragma once
#include <cstdlib>
#include <opencv2/core/utils/logger.hpp>

namespace myriad {

/// Keeps OpenCV's and FFmpeg's logs off standard error. Call it before opening a video.
inline void quieten_video_libraries() {
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  setenv("OPENCV_FFMPEG_LOGLEVEL", "-8", 0);  // OpenCV offers no call for FFmpeg's own log.
}

}  // namespace myriad
