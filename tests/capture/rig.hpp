#pragma once
#include <fmt/core.h>

#include <opencv2/imgcodecs.hpp>

#include "capture/capture.hpp"
#include "report/video_writer.hpp"
#include "support/files.hpp"

namespace myriad::test {

/// A picture whose grey tells its frame, even after compression.
inline cv::Mat numbered(int frame, cv::Size size = {64, 48}) {
  return {size, CV_8UC3, cv::Scalar::all(20 + 10 * (frame % 22))};
}

/// The frame of a `numbered` picture, or -1 for none.
inline int number_of(const cv::Mat& picture) {
  return picture.empty() ? -1 : static_cast<int>(std::lround((cv::mean(picture)[0] - 18) / 10));
}

/// Two small calibrated cameras, cam1 and cam2, and the means to give them inputs.
class Rig : public testing::Test {
 protected:
  Rig() { calibrate(2); }

  void calibrate(int count, const std::string& size = "size = [64, 48]") {
    std::string text;
    for (int i = 1; i <= count; ++i) {
      text += fmt::format(
          "[cam{0}]\nname = 'cam{0}'\n{1}\nmatrix = [[60, 0, 31], [0, 60, 25], [0, 0, 1]]\n"
          "distortions = [0, 0, 0, 0]\nrotation = [0, {2}, 0]\ntranslation = [0, 1, 4]\n",
          i, size, 1.1 * (i % 5));
    }
    settings.calibration = scratch.write("calibration.toml", text);
  }

  /// Makes the file's folder, and names the folder at the top in the settings.
  std::filesystem::path place(const std::filesystem::path& name) {
    const std::string top = *name.begin();
    (top == "videos"      ? settings.videos
     : top == "masks"     ? settings.masks
     : top == "keypoints" ? settings.keypoints
                          : settings.backgrounds) = scratch / top;
    create_directories((scratch / name).parent_path());
    return scratch / name;
  }

  void save(const std::string& name, const cv::Mat& picture) { cv::imwrite(place(name), picture); }

  void film(const std::string& name, int frames, double fps = 30, const std::function<cv::Mat(int)>& picture = plain) {
    VideoWriter video(place(name), picture(0).size(), fps);
    for (int frame = 0; frame < frames; ++frame) video.write(picture(frame));
    video.finish();
  }

  void give_backgrounds() {
    for (const char* name : {"backgrounds/cam1.png", "backgrounds/cam2.png"}) save(name, numbered(0));
  }

  auto opening() const {
    return [this] { const Capture capture(settings); };
  }

  static cv::Mat plain(int frame) { return numbered(frame); }

  Scratch scratch;
  CaptureSettings settings{.unit = CaptureSettings::Unit::m, .up = CaptureSettings::Up::minus_y};
};

}  // namespace myriad::test
