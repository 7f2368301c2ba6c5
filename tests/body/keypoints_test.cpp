// What detectors and rigs do to keypoints in the field.
#include <random>

#include "body/take.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using testing::AllOf, testing::ElementsAre, testing::HasSubstr, testing::IsEmpty;

constexpr std::size_t first_leg_point = 12;

/// The lunge and the kick of the handstand, seen as keypoints alone.
class KeypointsOfAWholeRecording : public testing::Test {
 protected:
  Result track(const Take::Spoil& spoil, const BodyTrackerSettings& settings = {}) const {
    return take.track(settings, [&](std::size_t frame, std::vector<View>& views) {
      for (View& view : views) view.image = cv::Mat();
      if (spoil) spoil(frame, views);
    });
  }

  /// The noise of the keypoints leaves about half of this.
  static constexpr double close = 0.03;
  Take take{{.clip = {.first_frame = 140, .last_frame = 300}, .width = 320, .height = 240, .keypoints = true}};
};

void exchange_legs(View& view) {
  for (std::size_t k = first_leg_point; k < landmark_names.size(); k += 2)
    std::swap(view.people[0][k], view.people[0][k + 1]);
}

TEST_F(KeypointsOfAWholeRecording, ThatAreCleanDrawNoWarning) {
  const Result result = track({});
  EXPECT_LT(result.errors.mean, close);
  EXPECT_EQ(result.count(Status::tracking), take.simulation.frames());
  EXPECT_THAT(result.motion.warnings, IsEmpty());
}

TEST_F(KeypointsOfAWholeRecording, FromSixteenCamerasKeepUpWithALunge) {
  take = Take({.clip = {.first_frame = 100, .last_frame = 140},
               .cameras = 16,
               .width = 160,
               .height = 120,
               .seed = 23,
               .keypoints = true});
  for (const std::uint64_t seed : {1, 2, 3, 4}) EXPECT_LT(track({}, {.seed = seed}).errors.mean, close / 2) << seed;
}

TEST_F(KeypointsOfAWholeRecording, WithExchangedLegsGiveTheSameMotion) {
  const Result result = track([](std::size_t frame, std::vector<View>& views) {
    for (std::size_t c = 0; c < views.size(); ++c) {
      if ((c == 1 && frame % 10 < 3) || (frame >= 44 && frame < 47)) exchange_legs(views[c]);
    }
  });
  EXPECT_LT(result.errors.mean, close);
  EXPECT_EQ(result.errors.longest_limb_loss, 0);
}

TEST_F(KeypointsOfAWholeRecording, ThatStartWithExchangedLegsAreMendedOrFlagged) {
  const Result result = track([](std::size_t frame, std::vector<View>& views) {
    if (frame < 3) std::ranges::for_each(views, exchange_legs);
    views[3].people.clear();
  });
  EXPECT_LT(result.count(Status::lost), 10);
  for (std::size_t frame = 0; frame < result.errors.frames.size(); ++frame) {
    EXPECT_TRUE(result.motion.statuses[frame] == Status::lost || result.errors.frames[frame] < 2 * close) << frame;
  }
  EXPECT_THAT(result.motion.warnings, ElementsAre(HasSubstr("cam04 never showed")));
}

TEST_F(KeypointsOfAWholeRecording, WithAGapFlagItAndBridgeIt) {
  const Result result = track([](std::size_t frame, std::vector<View>& views) {
    views[0].people[0][frame % landmark_names.size()] = {};
    for (View& view : views) view.people.resize(frame >= 20 && frame < 30 ? 0 : 1);
  });
  for (std::size_t frame = 0; frame < result.motion.statuses.size(); ++frame) {
    EXPECT_EQ(result.motion.statuses[frame] == Status::lost, frame >= 20 && frame < 30) << frame;
  }
  EXPECT_LT(result.errors.mean, close);
  EXPECT_LT(result.worst_frame(), 0.1);
}

TEST_F(KeypointsOfAWholeRecording, FromATurnedCameraAreNamedAndLeftOut) {
  const Result turned = track([](std::size_t, std::vector<View>& views) {
    for (Keypoint& point : views[2].people[0]) point = {239 - point.y, point.x, point.confidence};
  });
  EXPECT_THAT(turned.motion.warnings,
              ElementsAre(AllOf(HasSubstr("cam03"), HasSubstr("left out"), HasSubstr("turned"))));
  EXPECT_NEAR(turned.errors.mean, track([](std::size_t, std::vector<View>& views) { views[2] = {}; }).errors.mean,
              0.003);
}

TEST_F(KeypointsOfAWholeRecording, TurnedWithTheirCalibrationGiveTheSameMotion) {
  Camera& camera = take.studio.cameras[2];
  const Eigen::Matrix3d before = camera.matrix;
  take.studio.backgrounds.clear();
  std::swap(camera.width, camera.height);
  camera.matrix << before(1, 1), 0, 239 - before(1, 2), 0, before(0, 0), before(0, 2), 0, 0, 1;
  std::tie(camera.distortion[2], camera.distortion[3]) = std::pair(camera.distortion[3], -camera.distortion[2]);
  camera.camera_from_world.prerotate(Eigen::AngleAxisd(EIGEN_PI / 2, Eigen::Vector3d::UnitZ()));
  const Result result = track([](std::size_t, std::vector<View>& views) {
    for (Keypoint& point : views[2].people[0]) point = {239 - point.y, point.x, point.confidence};
  });
  EXPECT_LT(result.errors.mean, close);
  EXPECT_THAT(result.motion.warnings, IsEmpty());
}

TEST_F(KeypointsOfAWholeRecording, FromALateCameraAreNamedWithTheirOffset) {
  const Result result = track([&](std::size_t frame, std::vector<View>& views) {
    views[1].people = take.simulation.views(std::max<std::size_t>(frame, 4) - 4)[1].people;
  });
  EXPECT_THAT(result.motion.warnings, ElementsAre(HasSubstr("cam02 runs 4 frames behind")));
}

TEST_F(KeypointsOfAWholeRecording, OfTwoPeopleFollowTheBetterSeenOrTheChosen) {
  // Someone stands still in all views or in two, with higher scores; and the subject is at times listed twice.
  const JointTable truth = take.simulation.reference();
  const Eigen::Vector3d shift(0.9, 0.7, 0);
  std::vector<Keypoints> bystander(4);
  for (std::size_t c = 0; c < bystander.size(); ++c) {
    for (std::size_t k = 0; k < landmark_names.size(); ++k) {
      const auto name = std::ranges::find(truth.names, landmark_names[k]);
      if (name == truth.names.end()) continue;
      const Eigen::Vector2f pixel =
          take.studio.cameras[c].project(truth.frames[0][name - truth.names.begin()] + shift).value().cast<float>();
      bystander[c][k] = {pixel.x(), pixel.y(), 1};
    }
  }
  std::mt19937 random(1);
  const auto crowd = [&](std::size_t frame, std::vector<View>& views) {
    for (std::size_t c = 0; c < views.size(); ++c) {
      if (frame % 3 == 0) views[c].people.push_back(views[c].people[0]);
      if (c < bystander.size()) views[c].people.push_back(bystander[c]);
      std::ranges::shuffle(views[c].people, random);
    }
  };
  EXPECT_THAT(track(crowd).motion.warnings, ElementsAre(HasSubstr("there may be another")));
  const Result left_alone = track([&](std::size_t frame, std::vector<View>& views) {
    for (std::size_t c = 0; c < views.size() && frame >= 5; ++c) views[c].people = {bystander[c]};
  });
  EXPECT_THAT(left_alone.motion.warnings, ElementsAre(HasSubstr("check that it is the same one")));
  bystander.resize(2);
  EXPECT_LT(track(crowd).errors.mean, close);

  const Eigen::Vector3d place = truth.frames[0][0] + shift;
  const Result chosen = track(crowd, {.subject = {place.x(), place.y()}});
  EXPECT_LT((chosen.motion.animation.frames.back().root - place).norm(), 0.1);
}

TEST_F(KeypointsOfAWholeRecording, InAWrongUnitGiveTheBodysLength) {
  for (Camera& camera : take.studio.cameras) camera.camera_from_world.translation() *= 1000;
  EXPECT_THAT([&] { track({}); }, is_refused_with("e+03 m long", "unit"));
}

class FewKeypoints : public OnEachBackend {
 protected:
  Result track(int threads) const {
    return take.track({.particles = 1100, .layers = 3, .backend = GetParam(), .threads = threads},
                      [](std::size_t, std::vector<View>& views) {
                        for (View& view : views) view.image = cv::Mat();
                      });
  }

  Take take{{.clip = {.last_frame = 3}, .width = 160, .height = 120, .keypoints = true}};
};

TEST_P(FewKeypoints, GiveTheSamePoseOnAnyNumberOfThreads) {
  const Result one = track(1);
  EXPECT_LT(one.errors.mean, 0.04);
  EXPECT_EQ(one.errors.frames, track(2).errors.frames);
}

TEST_P(FewKeypoints, BadInputIsRefusedByCamera) {
  EXPECT_THAT([&] { BodyTracker({{take.studio.cameras[0]}}); }, is_refused_with("2 to 16 cameras"));
  BodyTracker tracker(take.studio, {.backend = GetParam()});
  std::vector<View> views(4);
  EXPECT_TRUE(tracker.update(0, views).joints.empty());
  EXPECT_THAT([&] { tracker.update(0, views); }, is_refused_with("rise"));
  EXPECT_THAT([&] { tracker.update(1e-300, views); }, is_refused_with("1e-300", "microsecond"));
  EXPECT_THAT([&] { tracker.motion(); }, is_refused_with("nobody is in view of cam01, cam02"));
  views[3].image = cv::Mat::zeros(160, 120, CV_8UC3);
  EXPECT_THAT([&] { tracker.update(1, views); }, is_refused_with("cam04", "120x160", "160x120"));
  views[1].people = {{{{NAN, 1, 1}}}};
  EXPECT_THAT([&] { tracker.update(1, views); }, is_refused_with("cam02", "keypoint"));
}

RUN_ON_EACH_BACKEND(FewKeypoints);

}  // namespace
}  // namespace myriad::test
