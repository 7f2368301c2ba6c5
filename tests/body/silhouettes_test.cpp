#include <opencv2/core.hpp>

#include "body/take.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using testing::ElementsAre, testing::HasSubstr;

class FewSilhouettes : public OnEachBackend {};

TEST_P(FewSilhouettes, FindAPersonWhoIsUpsideDown) {
  const Take take({.clip = {.first_frame = 340, .last_frame = 344}, .width = 320, .height = 240});
  EXPECT_LT(take.track({.particles = 512, .backend = GetParam()}).errors.mean, 0.06);
}

TEST_P(FewSilhouettes, AgainstAnotherCamerasBackgroundAreRefusedByCamera) {
  Take take({.clip = {.last_frame = 2}, .cameras = 2, .width = 160, .height = 120});
  take.studio.backgrounds[1] = take.studio.backgrounds[0];
  EXPECT_THAT([&] { take.track({.particles = 256, .backend = GetParam()}); }, is_refused_with("cam02", "background"));
}

TEST_P(FewSilhouettes, MayBeLabelsOfZeroAndOneButNotDim) {
  const Take take({.clip = {.last_frame = 2}, .width = 160, .height = 120, .masks = true});
  const auto with_white_at = [&](int level) {
    return take.track({.particles = 256, .backend = GetParam()}, [&](std::size_t, std::vector<View>& views) {
      for (View& view : views) view = {{}, (view.mask > 127) & level, {}};
    });
  };
  EXPECT_EQ(with_white_at(1).errors.frames, with_white_at(255).errors.frames);
  EXPECT_THAT([&] { with_white_at(38); }, is_refused_with("camera cam01", "never brighter than 38"));
}

RUN_ON_EACH_BACKEND(FewSilhouettes);

class SilhouettesOfAWholeRecording : public OnEachBackend {
 protected:
  const BodyTrackerSettings defaults{.backend = GetParam()};
};

TEST_P(SilhouettesOfAWholeRecording, FollowAHandstandAtThirtyHertzWhileSomeonePasses) {
  const Result result = Take({.fps = 30, .bystander = true}).track(defaults);
  EXPECT_LT(result.errors.mean, 0.03);
  EXPECT_LT(result.errors.frames[0], 0.03);
  EXPECT_LT(result.errors.longest_limb_loss, 0.5);
  EXPECT_EQ(result.count(Status::lost), 0);
  EXPECT_THAT(result.motion.warnings, testing::IsEmpty());
}

TEST_P(SilhouettesOfAWholeRecording, FitAChildFromMasksAlone) {
  const Take take({.clip = {.unit = 0.6, .first_frame = 60, .last_frame = 110}, .masks = true});
  const Result result = take.track(defaults, [](std::size_t, std::vector<View>& views) {
    for (View& view : views) view.image = cv::Mat();
  });
  EXPECT_NEAR(result.motion.height, 0.6 * 1.75, 0.05);
  EXPECT_LT(result.errors.mean, 0.02);
}

TEST_P(SilhouettesOfAWholeRecording, MarkALossAndRecoverInAnotherPose) {
  const Take take({.clip = {.first_frame = 120, .last_frame = 400}, .fps = 30});
  constexpr std::size_t gone = 15, back = 55;
  ASSERT_GT(take.simulation.frames(), back + 10);
  const Result result = take.track(defaults, [&](std::size_t frame, std::vector<View>& views) {
    for (std::size_t c = 0; c < views.size() && frame >= gone && frame < back; ++c)
      views[c].image = take.studio.backgrounds[c];
  });
  for (std::size_t frame = 0; frame < take.simulation.frames(); ++frame) {
    if (frame < back || frame > back + 3) {
      EXPECT_EQ(result.motion.statuses[frame] == Status::lost, frame >= gone && frame < back) << frame;
    }
  }
  EXPECT_LT(result.errors.frames.back(), 0.04);
}

TEST_P(SilhouettesOfAWholeRecording, NameATurnedCameraAndDoWithoutIt) {
  Take take({.clip = {.first_frame = 70, .last_frame = 110}});
  cv::rotate(take.studio.backgrounds[1].clone(), take.studio.backgrounds[1], cv::ROTATE_180);
  const Result result = take.track(defaults, [](std::size_t, std::vector<View>& views) {
    cv::rotate(views[1].image.clone(), views[1].image, cv::ROTATE_180);
  });
  EXPECT_THAT(result.motion.warnings, ElementsAre(HasSubstr("cam02 disagrees")));
  EXPECT_LT(result.errors.mean, 0.03);
}

TEST_P(SilhouettesOfAWholeRecording, NameALateCamera) {
  const Take take({.clip = {.first_frame = 160, .last_frame = 290}});
  const Result result = take.track(defaults, [&](std::size_t frame, std::vector<View>& views) {
    views[3] = take.simulation.views(std::max<std::size_t>(frame, 4) - 4)[3];
  });
  EXPECT_THAT(result.motion.warnings, ElementsAre(HasSubstr("cam04 runs 4 frames behind")));
}

RUN_ON_EACH_BACKEND(SilhouettesOfAWholeRecording);

}  // namespace
}  // namespace myriad::test
