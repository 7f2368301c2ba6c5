#include <opencv2/core.hpp>
#include <opencv2/videoio.hpp>

#include "report/canvas.hpp"
#include "report/fixtures.hpp"
#include "report/localization_scene.hpp"
#include "report/localization_video.hpp"
#include "report/video_writer.hpp"
#include "support/files.hpp"

namespace myriad {
namespace {

std::vector<cv::Mat> frames_of(const std::filesystem::path& file) {
  std::vector<cv::Mat> frames;
  cv::VideoCapture video(file, cv::CAP_FFMPEG);
  for (cv::Mat frame; video.read(frame);) frames.push_back(frame.clone());
  return frames;
}

TEST(VideoWriter, WritesFramesThatReadBackAndPrintsNothing) {
  const test::Scratch scratch;
  testing::internal::CaptureStderr();
  VideoWriter writer(scratch / "run.mp4", {64, 48}, 20);
  for (const int red : {40, 120, 200}) writer.write(cv::Mat(48, 64, CV_8UC3, cv::Scalar(0, 0, red)));
  writer.finish();
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");

  const std::vector<cv::Mat> frames = frames_of(scratch / "run.mp4");
  ASSERT_EQ(frames.size(), 3);
  EXPECT_NEAR(cv::mean(frames[2])[2], 200, 8);
}

TEST(VideoWriter, NamesAFileThatItCannotCreate) {
  const test::Scratch scratch;
  EXPECT_THAT(
      [&] {
        return VideoWriter(scratch / "missing/run.mp4", {64, 48}, 20);
      },
      testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("missing/run.mp4")));
}

TEST(VideoWriter, RefusesAFrameOfAnotherSize) {
  const test::Scratch scratch;
  VideoWriter writer(scratch / "run.mp4", {64, 48}, 20);
  EXPECT_THROW(writer.write(cv::Mat::zeros(48, 48, CV_8UC3)), std::invalid_argument);
}

TEST(VideoWriter, NoticesThatItsFramesDidNotReachTheFile) {
  const test::Scratch scratch;
  VideoWriter writer(scratch / "run.mp4", {64, 48}, 20);
  writer.write(cv::Mat::zeros(48, 64, CV_8UC3));
  std::filesystem::remove(scratch / "run.mp4");
  EXPECT_THROW(writer.finish(), std::runtime_error);
}

class LocalizationVideoTest : public testing::Test {
 protected:
  /// Returns whether the scan was filmed.
  bool add(double seconds, Pose2 pose = {5, 2}, Status status = Status::tracking) {
    video.add({.time = 1e9 + seconds, .estimate = {.map_from_base = pose, .status = status, .updated = true}});
    const bool due = video.frame_due();
    if (due)
      video.add_frame({.base_from_laser = {}, .angle_increment = 0.5, .ranges = {1, NAN, 2, 0, 1e30F}},
                      std::vector(3, pose));
    return due;
  }

  int frames = 0;
  OccupancyGrid map = test::room();
  // A frame for each second of log.
  LocalizationVideo video{map, 20, [this](const cv::Mat& frame) {
                            EXPECT_EQ(frame.size(), LocalizationVideo::size());
                            ++frames;
                          }};
};

TEST_F(LocalizationVideoTest, ChoosesFramesByLogTimeThoughStampsStepBack) {
  for (int scan = 0; scan < 50; ++scan) add(0.1 * scan - (scan % 7 == 6 ? 0.9 : 0));
  EXPECT_EQ(frames, 5);
}

TEST_F(LocalizationVideoTest, GoesOnAfterTheClockJumps) {
  EXPECT_TRUE(add(0));
  EXPECT_TRUE(add(1e6));
  EXPECT_FALSE(add(1.2));  // Setting a clock back takes no time.
  EXPECT_TRUE(add(3.2));
  EXPECT_FALSE(add(3.2));
}

TEST_F(LocalizationVideoTest, LingersOnASearch) {
  EXPECT_TRUE(add(0.0, {1, 1}, Status::ambiguous));
  EXPECT_TRUE(add(0.1, {8, 3}, Status::ambiguous));
  EXPECT_FALSE(add(0.2));
  EXPECT_EQ(frames, 8);
}

TEST_F(LocalizationVideoTest, LingersOnALaterSearchToo) {
  for (int scan = 0; scan < 30; ++scan) add(0, {1, 1}, Status::ambiguous);
  EXPECT_FALSE(add(0, {1, 1}, Status::lost));
  add(1);
  EXPECT_TRUE(add(1, {1, 1}, Status::lost));
}

TEST(LocalizationScene, DrawsALossAndRivalsButNoTrailAcrossARelocation) {
  const OccupancyGrid map = test::room();
  const auto pixels = [&](const PoseEstimate& second, Colour colour) {
    LocalizationScene scene(map);
    scene.add({.estimate = {.map_from_base = {2, 2}, .status = Status::tracking}});
    scene.add({.estimate = second});
    const cv::Mat_<cv::Vec3b> frame = scene.draw(0, {}, {});
    cv::Mat same;
    cv::inRange(frame.rowRange(50, frame.rows), canvas::bgr(colour), canvas::bgr(colour), same);
    return cv::countNonZero(same);
  };
  constexpr Colour trail = 0x3b82f6, rival = 0xd8b4fe;
  EXPECT_GT(pixels({.map_from_base = {6, 2}, .status = Status::tracking}, trail), 100);
  EXPECT_EQ(pixels({.map_from_base = {6, 2}, .status = Status::tracking, .relocated = true}, trail), 0);
  EXPECT_GT(pixels({.map_from_base = {6, 2}, .status = Status::lost}, palette::red), 100);
  EXPECT_EQ(pixels({.map_from_base = {6, 2}}, palette::red), 0);
  EXPECT_GT(pixels({.map_from_base = {6, 2}, .rivals = {{{8, 3}, 0.3}}}, rival), 100);
}

TEST_F(LocalizationVideoTest, FilmsWildPosesAndAnEmptyPrior) {
  video.add_prior({}, 0);
  add(0, {NAN, 1});
  add(1, {1e30, -1e9});
  add(2);
  EXPECT_EQ(frames, 20 + 3);
}

}  // namespace
}  // namespace myriad
