// Real recordings and real motion, all with the default settings.
#include "body/sighting.hpp"
#include "body/take.hpp"
#include "capture/capture.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

enum Evidence { videos = 1, keypoints = 2 };

CaptureSettings inputs_of(const std::string& name, int evidence) {
  const auto folder = data / "body" / name;
  CaptureSettings inputs{.calibration = folder / "calibration.toml"};
  if (evidence & videos)
    std::tie(inputs.videos, inputs.backgrounds) = std::pair(folder / "videos", folder / "backgrounds");
  if (evidence & keypoints) inputs.keypoints = folder / "keypoints";
  return inputs;
}

Result track(const std::string& name, int evidence, double duration = HUGE_VAL) {
  Capture capture(inputs_of(name, evidence));
  BodyTracker tracker(capture.studio());
  for (auto instant = capture.next(); instant && instant->time < duration; instant = capture.next()) {
    tracker.update(instant->time, instant->views);
  }
  Result result{tracker.motion(), {}};
  EXPECT_EQ(result.count(Status::lost), 0);
  EXPECT_THAT(result.motion.warnings, testing::IsEmpty());
  if (const auto reference = data / "body" / name / "reference.trc"; exists(reference)) {
    result.errors =
        joint_errors(result.motion.animation, result.motion.times, read_joints(reference, capture.studio().up));
  }
  return result;
}

Eigen::Vector3d joint(const BodyMotion& motion, std::size_t frame, std::string_view name) {
  const Animation& animation = motion.animation;
  return animation.place(animation.frames[frame])[animation.find(name).value()].translation();
}

/// The mean second difference of the landmarks from the shoulders to the ankles.
double jitter(std::size_t frames, auto place) {
  double sum = 0;
  int count = 0;
  for (std::size_t i = 1; i + 1 < frames; ++i) {
    for (std::size_t k = 6; k < 18; ++k) {
      const double bend = (place(i - 1, k) - 2 * place(i, k) + place(i + 1, k)).norm();
      if (std::isfinite(bend)) std::tie(sum, count) = std::pair(sum + bend, count + 1);
    }
  }
  return sum / count;
}

TEST(BodyWholeRecording, BalanceFromVideos) {
  SKIP_WITHOUT_DATA();
  EXPECT_LT(track("balance", videos).errors.mean, 0.060);
}

TEST(BodyWholeRecording, BalanceFromKeypointsHasHalfTheJitterOfTriangulation) {
  SKIP_WITHOUT_DATA();
  const Result result = track("balance", keypoints);
  EXPECT_LT(result.errors.mean, 0.030);

  Capture capture(inputs_of("balance", keypoints));
  std::vector<body::Nodes> triangulated;
  while (const auto instant = capture.next()) {
    const auto people = body::sight_keypoints(capture.studio().cameras, instant->views);
    triangulated.push_back(std::ranges::max(people, {}, &body::Sighting::support).landmarks);
  }
  const double ours =
      jitter(triangulated.size(), [&](auto i, auto k) { return joint(result.motion, i, landmark_names[k]); });
  const double plain = jitter(triangulated.size(), [&](auto i, auto k) { return triangulated[i][k]; });
  RecordProperty("jitter", std::to_string(ours) + " against " + std::to_string(plain));
  EXPECT_LT(ours, plain / 2);
}

TEST(BodyWholeRecording, WalkFromTwoFrontalVideos) {
  SKIP_WITHOUT_DATA();
  EXPECT_LT(track("walk", videos).errors.mean, 0.080);
}

TEST(BodyWholeRecording, WalkFromVideosAndKeypoints) {
  SKIP_WITHOUT_DATA();
  EXPECT_LT(track("walk", videos | keypoints).errors.mean, 0.035);
}

TEST(BodyWholeRecording, SeatedHasLevelThighsAndHandsOnThem) {
  SKIP_WITHOUT_DATA();
  const BodyMotion motion = track("seated", videos, 1).motion;
  for (const std::size_t frame : {0, 25, 49}) {
    for (const std::string side : {"left_", "right_"}) {
      const Eigen::Vector3d knee = joint(motion, frame, side + "knee");
      EXPECT_NEAR(knee.z(), joint(motion, frame, side + "hip").z(), 0.15);
      EXPECT_LT((joint(motion, frame, side + "wrist") - knee).norm(), 0.3);
    }
  }
}

struct Clip {
  const char* name;
  int first, last;
  double target;
};

class CmuWholeRecording : public testing::TestWithParam<Clip> {};

TEST_P(CmuWholeRecording, IsFollowedFromVideos) {
  SKIP_WITHOUT_DATA();
  const Clip clip = GetParam();
  const BvhClip bvh = read_bvh(data / "body/bvh/cmu" / (clip.name + std::string(".bvh")));
  const Result result =
      Take({.clip = {.unit = 0.056444, .first_frame = clip.first, .last_frame = clip.last}}, bvh).track();
  EXPECT_LT(result.errors.mean, clip.target);
  EXPECT_LT(result.errors.longest_limb_loss, 0.5);
}

INSTANTIATE_TEST_SUITE_P(, CmuWholeRecording,
                         testing::Values(Clip{"walk", 1, 343, 0.030}, Clip{"run", 1, 148, 0.030},
                                         Clip{"cartwheel", 300, 580, 0.045}, Clip{"breakdance", 260, 680, 0.045}),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace myriad::test
