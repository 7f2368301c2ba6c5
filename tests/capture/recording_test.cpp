#include <opencv2/videoio.hpp>

#include "capture/resample.hpp"
#include "capture/rig.hpp"

namespace myriad::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using Numbers = std::vector<int>;

class Recorded : public Rig {
 protected:
  /// One person, whose nose is at x = frame.
  void detect(const std::string& name, int frame) {
    Keypoints person{};
    person[0] = {static_cast<float>(frame), 5, 1};
    std::ofstream out(place(name));
    write_openpose(out, {&person, 1}, KeypointLayout::coco_17);
  }

  void detect_all(int cameras, int frames) {
    for (int camera = 1; camera <= cameras; ++camera)
      for (int frame = 0; frame < frames; ++frame)
        detect(fmt::format("keypoints/cam{}_json/{}.json", camera, frame), frame);
  }

  /// The frame that each camera's image, or else its keypoints, says it is.
  std::vector<Numbers> play() {
    Capture capture(settings);
    std::vector<Numbers> seen(capture.studio().cameras.size());
    while (const auto instant = capture.next()) {
      EXPECT_DOUBLE_EQ(instant->time, seen[0].size() / capture.feed().fps());
      for (std::size_t i = 0; i < seen.size(); ++i) {
        const View& view = instant->views[i];
        seen[i].push_back(view.people.empty() ? number_of(view.image) : static_cast<int>(view.people[0][0].x));
      }
    }
    warnings = capture.warnings();
    return seen;
  }

  std::vector<std::string> warnings;
};

TEST_F(Recorded, AShortVideoCostsOnlyItsOwnFrames) {
  give_backgrounds();
  film("videos/cam1.mp4", 2);
  film("videos/CAM2.MP4", 4);
  scratch.write("videos/._cam1.mp4", "macOS leaves these");
  EXPECT_THAT(play(), ElementsAre(Numbers{0, 1, -1, -1}, Numbers{0, 1, 2, 3}));
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("camera cam1"), HasSubstr("after 2 of 4"))));
}

TEST_F(Recorded, AVideoThatBreaksOffKeepsItsStart) {
  give_backgrounds();
  film("videos/cam1.mp4", 20);
  cv::VideoWriter video(place("videos/cam2.avi"), cv::CAP_FFMPEG, cv::VideoWriter::fourcc('M', 'J', 'P', 'G'), 30,
                        {64, 48});
  for (int frame = 0; frame < 20; ++frame) video.write(numbered(frame));
  video.release();
  const std::string bytes = read_file(scratch / "videos/cam2.avi");
  scratch.write("videos/cam2.avi", bytes.substr(0, (bytes.find("movi") + bytes.rfind("idx1")) / 2));
  const auto seen = play();
  EXPECT_EQ(seen[0].back(), 19);
  EXPECT_EQ(seen[1][7], 7);
  EXPECT_EQ(seen[1][12], -1);
  EXPECT_THAT(warnings, ElementsAre(AllOf(HasSubstr("camera cam2"), HasSubstr("of 20 frames"))));
}

TEST_F(Recorded, MissingAndDamagedImagesShiftNothing) {
  give_backgrounds();
  settings.fps = 25;
  for (int frame = 0; frame < 4; ++frame)
    for (int camera : {1, 2})
      save(fmt::format("videos/cam{0}/take3_{1}_cam{0}.png", camera, frame + 8), numbered(frame));
  remove(scratch / "videos/cam1/take3_8_cam1.png");
  scratch.write("videos/cam2/take3_10_cam2.png", "\x89PNG\r\n\x1a\n cut off");
  EXPECT_THAT(play(), ElementsAre(Numbers{-1, 1, 2, 3}, Numbers{0, 1, -1, 3}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("frame 0"), AllOf(HasSubstr("frame 2"), HasSubstr("take3_10_cam2.png"))));

  settings.fps.reset();
  EXPECT_THAT(opening(), is_refused_with("cam1", "--fps"));
  save("videos/cam2/take3_20240131_cam2.png", numbered(0));
  EXPECT_THAT(opening(), is_refused_with("cam2", "numbered 20240131"));
}

TEST_F(Recorded, KeypointsWorkAloneAndWithoutASize) {
  calibrate(3, "");
  detect_all(2, 3);
  remove(scratch / "keypoints/cam2_json/1.json");
  EXPECT_THAT(play(), ElementsAre(Numbers{0, 1, 2}, Numbers{0, -1, 2}));
  EXPECT_THAT(warnings,
              AllOf(Contains(HasSubstr("input: cam3")), Contains(HasSubstr("60 frames a second are assumed"))));
  EXPECT_EQ(Capture(settings).studio().cameras[1].width, 62);

  give_backgrounds();
  for (const char* name : {"videos/cam1.mp4", "videos/cam2.mp4"}) film(name, 3);
  EXPECT_EQ(Capture(settings).studio().cameras[1].width, 64);
}

TEST_F(Recorded, FramesThatAreKeptStayAsTheyWere) {
  give_backgrounds();
  for (const char* name : {"videos/cam1.mp4", "videos/cam2.mp4"}) film(name, 12);
  Capture capture(settings);
  std::vector<cv::Mat> kept;
  for (int frame = 0; const auto instant = capture.next(); ++frame)
    if (frame % 2 == 0) kept.push_back(instant->views[0].image);
  Numbers numbers(kept.size());
  std::ranges::transform(kept, numbers.begin(), number_of);
  EXPECT_EQ(numbers, (Numbers{0, 2, 4, 6, 8, 10}));
}

TEST_F(Recorded, MasksStandInForBackgroundsAndMayCountFromOne) {
  for (const char* camera : {"cam1", "cam2"}) {
    film(fmt::format("videos/{}.mp4", camera), 3);
    for (int number : {1, 2}) {
      cv::Mat labels = cv::Mat::zeros(48, 64, CV_8U);
      labels.rowRange(0, number) = 1;
      save(fmt::format("masks/{}_mask/{:04}.png", camera, number), labels);
    }
  }
  EXPECT_THAT(play(), testing::Each(Numbers{0, 1, -1}));
  Capture capture(settings);
  EXPECT_TRUE(capture.studio().backgrounds[1].empty());
  EXPECT_EQ(cv::countNonZero(capture.next().value().views[1].mask > 127), 64);
}

TEST_F(Recorded, AnUprightPhonesVideoIsTurnedAsPlayersTurnIt) {
  give_backgrounds();
  film("videos/cam1.mp4", 1);
  film("videos/cam2.mp4", 1, 30, [](int) {
    cv::Mat picture = cv::Mat::zeros(64, 48, CV_8UC3);
    picture(cv::Rect(0, 0, 16, 16)) = cv::Scalar::all(255);
    return picture;
  });
  // The track header's matrix (ISO 14496-12) for a quarter turn clockwise, which takes top left to top right.
  std::string bytes = read_file(scratch / "videos/cam2.mp4");
  bytes.replace(bytes.rfind("tkhd") + 44, 20, std::string("\0\0\0\0\0\1\0\0\0\0\0\0\xFF\xFF\0\0\0\0\0\0", 20));
  scratch.write("videos/cam2.mp4", bytes);
  EXPECT_GT(Capture(settings).next().value().views[1].image.at<cv::Vec3b>(4, 60)[0], 200);
}

TEST_F(Recorded, FaultyVideosAreRefusedByCamera) {
  give_backgrounds();
  film("videos/cam1.mp4", 2);
  EXPECT_THAT(opening(), is_refused_with("only camera cam1"));
  scratch.write("videos/cam2.mp4", "not a video");
  EXPECT_THAT(opening(), is_refused_with("camera cam2", "not a video"));
  film("videos/cam2.mp4", 2, 30, [](int) { return numbered(0, {48, 64}); });
  EXPECT_THAT(opening(), is_refused_with("camera cam2", "48 x 64", "64 x 48", "turned"));
  film("videos/cam2.mp4", 2, 30, [](int) { return numbered(0, {128, 96}); });
  EXPECT_THAT(opening(), is_refused_with("camera cam2", "scaled"));
  film("videos/cam2.mp4", 2, 60);
  EXPECT_THAT(opening(), is_refused_with("30 in cam1", "60 in cam2"));
  settings.fps = 30;
  play();
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("60 in cam2")));
  save("backgrounds/cam2.png", numbered(0, {64, 40}));
  EXPECT_THAT(opening(), is_refused_with("camera cam2", "cam2.png", "cropped"));
}

TEST_F(Recorded, TakesSixteenCamerasOfHundredsAndNoMore) {
  calibrate(200);
  settings.fps = 30;
  detect_all(16, 1);
  EXPECT_EQ(play().size(), 16);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("and 179 more")));
  detect_all(17, 1);
  EXPECT_THAT(opening(), is_refused_with("17 cameras", "2 to 16"));
}

TEST(Resampling, InterpolatesAndFlagsLongGaps) {
  BodyMotion motion{{{{"pelvis", -1, {0, 0, 0}}}, {}}, {0, 0.13, 0.19, 1}, {}, {}, 1.7, {}};
  for (const double time : motion.times) {
    motion.animation.frames.push_back(
        {{2 * time, 0, 0}, {Eigen::Quaterniond(Eigen::AngleAxisd(time, Eigen::Vector3d::UnitY()))}});
    motion.statuses.push_back(Status::tracking);
    motion.agreement.emplace_back();
  }
  const BodyMotion even = resampled(motion, 10);
  ASSERT_EQ(even.times.size(), 11);
  for (int frame = 0; frame <= 10; ++frame) {
    EXPECT_NEAR(even.animation.frames[frame].root.x(), 0.2 * frame, 1e-9);
    EXPECT_NEAR(Eigen::AngleAxisd(even.animation.frames[frame].rotations[0]).angle(), 0.1 * frame, 1e-9);
    EXPECT_EQ(even.statuses[frame], frame >= 5 && frame <= 7 ? Status::lost : Status::tracking);
  }
}

}  // namespace
}  // namespace myriad::test
