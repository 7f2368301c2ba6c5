#include "capture/source.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include "formats/decode_image.hpp"
#include "formats/files.hpp"
#include "formats/mask_levels.hpp"
#include "formats/quiet_video.hpp"
#include "myriad/error.hpp"

namespace myriad {
namespace {

namespace fs = std::filesystem;
using Role = Input::Role;

class VideoFile : public Source {
 public:
  explicit VideoFile(const Input& input) : role_(input.role) {
    check_readable(input.address, "a video");
    quieten_video_libraries();
    cv::Mat picture;
    // FFmpeg takes what precedes a colon in a relative path for a protocol.
    if (!video_.open(fs::absolute(input.address), cv::CAP_FFMPEG) || !video_.read(picture))
      throw InputError({input.address}, "is damaged, or not a video that FFmpeg can read; copy or convert it again");
    const double frames = video_.get(cv::CAP_PROP_FRAME_COUNT), fps = video_.get(cv::CAP_PROP_FPS);
    facts_ = {.last = frames >= 1 && frames < 1e9 ? std::llround(frames) - 1 : 0,
              .fps = fps >= 1 && fps <= 10000 ? fps : 0,
              .size = picture.size()};
    milliseconds_ = video_.get(cv::CAP_PROP_POS_MSEC);
  }

  Outcome read(std::int64_t number, View& view) override {
    while (!has_ended_ && held_ < number) advance();
    if (has_ended_) return Outcome::ended;
    cv::Mat& picture = spare_picture();
    if (held_ > number || !video_.retrieve(picture) || picture.size() != facts_.size) return Outcome::missing;
    // OpenCV 4.6 turns an upright phone's video the wrong way.
    constexpr bool turns_wrongly = CV_VERSION_MAJOR == 4 && CV_VERSION_MINOR == 6;
    if (turns_wrongly && std::lround(video_.get(cv::CAP_PROP_ORIENTATION_META)) % 180 != 0)
      cv::rotate(picture, picture, cv::ROTATE_180);
    set_picture(view, role_, picture);
    return Outcome::read;
  }

 private:
  /// One that its readers are done with, if there is any: fresh memory would cost half as much as decoding into it.
  cv::Mat& spare_picture() {
    for (cv::Mat& picture : pictures_)
      if (picture.empty() || CV_XADD(&picture.u->refcount, 0) == 1) return picture;
    return pictures_[0] = cv::Mat();
  }

  /// Frames that the camera dropped, or that were damaged, leave a gap in the time stamps and must not shift the rest.
  void advance() {
    has_ended_ = !video_.grab();
    const double before = std::exchange(milliseconds_, video_.get(cv::CAP_PROP_POS_MSEC));
    const double periods = (milliseconds_ - before) / 1000 * facts_.fps;
    const bool is_gap = periods > 1.75 && periods < 1000 && (before > 0 || held_ == 0);  // 0 is also "no stamp".
    held_ += is_gap ? std::llround(periods) : 1;
  }

  Role role_;
  cv::VideoCapture video_;
  std::array<cv::Mat, 3> pictures_;
  std::int64_t held_ = 0;  ///< The number of the frame that was decoded last.
  double milliseconds_ = 0;
  bool has_ended_ = false;
};

class NumberedFiles : public Source {
 public:
  NumberedFiles(const Input& input, KeypointLayout layout)
      : role_(input.role), layout_(layout), folder_(input.address) {
    if (is_directory(folder_)) {
      names_ = numbered_files(input);
    } else {
      names_[0] = folder_.filename();
      folder_ = folder_.parent_path();
    }
    facts_ = {names_.begin()->first, names_.rbegin()->first, std::ssize(names_)};
    if (role_ == Role::keypoints) {
      read_openpose(folder_ / names_.begin()->second, layout_);
      return;
    }
    first_picture_ = picture_in(folder_ / names_.begin()->second);
    facts_.size = first_picture_.size();
  }

  Outcome read(std::int64_t number, View& view) override {
    if (number > facts_.last) return Outcome::ended;
    const auto name = names_.find(number);
    if (name == names_.end()) return Outcome::missing;
    const fs::path file = folder_ / name->second;
    const cv::Mat first = std::exchange(first_picture_, {});
    if (role_ == Role::keypoints)
      view.people = read_openpose(file, layout_);
    else
      set_picture(view, role_, number == facts_.first ? first : picture_in(file));
    return Outcome::read;
  }

 private:
  cv::Mat picture_in(const fs::path& file) const {
    cv::Mat picture = decode_image(read_bytes(file, "an image"), cv::IMREAD_COLOR);
    if (picture.empty()) throw InputError({file}, "is cut off, damaged or not an image");
    if (!facts_.size.empty() && picture.size() != facts_.size)
      throw InputError({file}, fmt::format("is {} x {} pixels, unlike the first", picture.cols, picture.rows));
    return role_ == Role::mask ? whitened(picture) : picture;
  }

  Role role_;
  KeypointLayout layout_;
  fs::path folder_;
  std::map<std::int64_t, std::string> names_;
  cv::Mat first_picture_;  ///< Until it is read.
};

const char* likely_cause(cv::Size found, cv::Size calibrated) {
  const auto has_shape = [&](double aspect) { return std::abs(found.aspectRatio() / aspect - 1) < 0.01; };
  if (has_shape(calibrated.aspectRatio())) return "it looks scaled, so scale it back, or scale the calibration";
  if (has_shape(1 / calibrated.aspectRatio())) return "it looks turned by 90 degrees, so turn it back";
  return "check that it is this camera's and was not cropped, or correct the calibration's size";
}

}  // namespace

std::unique_ptr<Source> open_source(const Input& input, KeypointLayout layout) {
  const std::string prefix = input.owner();
  try {
    if (fs::is_directory(input.address) || is_image(input.address))
      return std::make_unique<NumberedFiles>(input, layout);
    return std::make_unique<VideoFile>(input);
  } catch (const InputError& error) {
    if (std::string_view(error.what()).starts_with(prefix)) throw;
    throw InputError(prefix + error.what());
  }
}

void set_picture(View& view, Role role, const cv::Mat& picture) {
  if (role != Role::mask) {
    view.image = picture;
    return;
  }
  cv::Mat grey;
  cv::cvtColor(picture, grey, cv::COLOR_BGR2GRAY);
  cv::threshold(grey, grey, 1, 0, cv::THRESH_TOZERO);  // An empty frame's coding noise must not pass for labels.
  view.mask = grey;
}

void settle_size(Camera& camera, const Input& input, cv::Size size) {
  const auto refuse = [&](const std::string& calibrated, cv::Size expected) {
    throw InputError(fmt::format("{} is {} x {} pixels, but the calibration {}; {}", input.place(), size.width,
                                 size.height, calibrated, likely_cause(size, expected)));
  };
  if (camera.width == 0) {
    const double x = camera.matrix(0, 2), y = camera.matrix(1, 2);
    if (std::abs(x / size.width - 0.5) > 0.2 || std::abs(y / size.height - 0.5) > 0.2)
      refuse(fmt::format("has its centre at {:.0f}, {:.0f}", x, y), cv::Size2d(2 * x, 2 * y));
    camera.width = size.width;
    camera.height = size.height;
  }
  if (const cv::Size expected(camera.width, camera.height); size != expected)
    refuse(fmt::format("is for {} x {}", camera.width, camera.height), expected);
}

}  // namespace myriad
