#include "report/video_writer.hpp"

#include <stdexcept>

#include "formats/quiet_video.hpp"

namespace myriad {

// The path is made absolute because FFmpeg takes what precedes a colon in a relative one for a protocol.
VideoWriter::VideoWriter(const std::filesystem::path& file, cv::Size size, double frames_per_second)
    : file_(std::filesystem::absolute(file)), size_(size) {
  quieten_video_libraries();
  if (!encoder_.open(file_, cv::CAP_FFMPEG, cv::VideoWriter::fourcc('a', 'v', 'c', '1'), frames_per_second, size)) {
    throw std::runtime_error(file_.string() +
                             ": cannot start the video; check that its folder is writable and that FFmpeg has H.264");
  }
}

void VideoWriter::write(const cv::Mat& frame) {
  if (frame.size() != size_ || frame.type() != CV_8UC3) {
    throw std::invalid_argument("a video's frames must be 8-bit BGR, of the size that it was opened with");
  }
  encoder_.write(frame);
  ++frames_;
}

void VideoWriter::finish() {
  encoder_.release();
  // OpenCV does not report a failed write, so the only way to know is to read the file back.
  if (frames_ > 0 && cv::VideoCapture(file_, cv::CAP_FFMPEG).get(cv::CAP_PROP_FRAME_COUNT) < frames_) {
    throw std::runtime_error(file_.string() + ": the video was cut short; check the free space on its disk");
  }
}

}  // namespace myriad
