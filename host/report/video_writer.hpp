#pragma once
#include <filesystem>
#include <opencv2/videoio.hpp>

namespace myriad {

/// Writes H.264 into a file whose name ends in ".mp4". Throws std::runtime_error when it cannot.
class VideoWriter {
 public:
  /// H.264 needs an even width and height.
  VideoWriter(const std::filesystem::path& file, cv::Size size, double frames_per_second);

  /// `frame` is 8-bit BGR, of the video's size.
  void write(const cv::Mat& frame);

  /// Closes the file, and checks that it holds every frame.
  void finish();

 private:
  std::filesystem::path file_;
  cv::Size size_;
  cv::VideoWriter encoder_;
  int frames_ = 0;
};

}  // namespace myriad
