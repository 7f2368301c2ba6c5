#include "capture/background.hpp"

#include <opencv2/imgproc.hpp>

#include "capture/rig.hpp"

namespace myriad::test {
namespace {

class Background : public Rig {
 protected:
  Background() {
    cv::Mat patches(6, 16, CV_8UC3);
    cv::RNG(1).fill(patches, cv::RNG::UNIFORM, 110, 170);
    cv::resize(patches, room, {160, 60}, 0, 0, cv::INTER_NEAREST);
  }

  /// A dark figure at the column that `path` gives for each frame, under an exposure that drifts.
  Input video_of(int frames, const std::function<int(int)>& path) {
    film("videos/cam1.mp4", frames, 30, [&](int frame) -> cv::Mat {
      cv::Mat picture = room.clone();
      cv::rectangle(picture, {path(frame), 10, 14, 40}, {40, 30, 70}, cv::FILLED);
      return picture * (0.95 + 0.1 * frame / frames);
    });
    return {Input::Role::video, 0, "cam1", scratch / "videos/cam1.mp4"};
  }

  /// In grey levels, over the worst patch of the figure's width.
  double error_of(const cv::Mat& background) const {
    cv::Mat error;
    cv::absdiff(background, room, error);
    cv::blur(error, error, {14, 14});
    return cv::norm(error, cv::NORM_INF);
  }

  cv::Mat room;
};

TEST_F(Background, IsTheRoomBehindAPersonWhoCrossesIt) {
  EXPECT_LT(error_of(estimate_background(video_of(50, [](int frame) { return 3 * frame; }))), 10);
  EXPECT_LT(error_of(estimate_background(video_of(50, [](int frame) { return 10 * frame - 350; }))), 10);
}

TEST_F(Background, IsRefusedWhereItWouldShowThePerson) {
  const auto estimating = [&](int (*path)(int)) { return [this, path] { estimate_background(video_of(50, path)); }; };
  const auto is_refused = is_refused_with("camera cam1", "too still", "--backgrounds");
  EXPECT_THAT(estimating([](int) { return 70; }), is_refused);
  EXPECT_THAT(estimating([](int frame) { return 70 + frame % 10; }), is_refused);
  EXPECT_THAT(estimating([](int frame) { return 20 + 12 * std::max(0, frame - 40); }), is_refused);
}

TEST_F(Background, MayBeAVideoOfTheEmptySceneThatSomeonePasses) {
  EXPECT_LT(error_of(read_background(video_of(20, [](int frame) { return 20 * frame; }))), 10);
}

TEST_F(Background, OfAFolderIsEachBytesMedian) {
  std::vector<cv::Mat> pictures;
  for (int i = 0; i < 7; ++i) {
    cv::RNG(i + 1).fill(pictures.emplace_back(5, 37, CV_8UC3), cv::RNG::UNIFORM, 0, 256);
    save(fmt::format("backgrounds/cam1/{}.png", i), pictures.back());
  }
  cv::Mat bytes;
  for (const cv::Mat& picture : pictures) bytes.push_back(picture.reshape(1, 1));
  cv::sort(bytes, bytes, cv::SORT_EVERY_COLUMN);
  const cv::Mat median = read_background({Input::Role::background, 0, "cam1", scratch / "backgrounds/cam1"});
  EXPECT_EQ(cv::norm(median.reshape(1, 1), bytes.row(3)), 0);
}

TEST_F(Background, IsRefusedForTheWholeRecordingOfASeatedPerson) {
  SKIP_WITHOUT_DATA();
  settings = {data / "body/seated/calibration.toml", data / "body/seated/videos"};
  EXPECT_THAT(opening(), is_refused_with("camera cam01", "too still"));
}

}  // namespace
}  // namespace myriad::test
