#pragma once
#include <filesystem>
#include <memory>
#include <opencv2/core/mat.hpp>

namespace myriad {

/// Writes H.264 into an MP4 file. Throws std::runtime_error when it cannot.
class VideoWriter {
 public:
  /// A video to watch is encoded in a third of the time of one that a tracker is to read.
  enum class Purpose { to_watch, to_track };

  /// H.264 needs an even width and height.
  VideoWriter(const std::filesystem::path& file, cv::Size size, double frames_per_second,
              Purpose purpose = Purpose::to_watch);
  ~VideoWriter();

  /// `frame` is 8-bit BGR, of the video's size.
  void write(const cv::Mat& frame);

  /// Closes the file, and checks that it holds every frame.
  void finish();

 private:
  struct Encoder;
  std::unique_ptr<Encoder> encoder_;
};

}  // namespace myriad
