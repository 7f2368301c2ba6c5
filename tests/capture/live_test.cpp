#include "capture/rig.hpp"
#include "support/mjpeg_server.hpp"

namespace myriad::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Live : public Rig {
 protected:
  Live() { settings.streams = {{"cam1", one.url()}, {"cam2", two.url("admin:secret@")}}; }

  /// Takes instants until the second camera's picture is there, or is not.
  static bool await_second(Capture& capture, bool is_there) {
    while (const auto instant = capture.next())
      if (instant->views[1].image.empty() != is_there) return true;
    return false;
  }

  MjpegServer one{plain}, two{plain};
};

TEST_F(Live, ASlowCallerGetsTheNewestFramesAndTheRestAreCounted) {
  give_backgrounds();
  Capture capture(settings);
  Instant last = capture.next().value();
  EXPECT_EQ(last.time, 0);
  for (int round = 0; round < 100 && capture.feed().dropped() < 20; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    const double before = std::exchange(last, capture.next().value()).time;
    EXPECT_GT(last.time, before);
  }
  EXPECT_GE(capture.feed().dropped(), 20);

  for (MjpegServer* server : {&one, &two}) server->hang_up();
  while (const auto instant = capture.next()) last = *instant;
  const auto& views = last.views;
  EXPECT_TRUE(number_of(views[0].image) == (one.sent() - 1) % 22 || number_of(views[1].image) == (two.sent() - 1) % 22);
}

TEST_F(Live, FramesAfterTheLastInstantCountAsDropped) {
  give_backgrounds();
  Capture capture(settings);
  ASSERT_TRUE(capture.next());
  for (int round = 0; round < 1000 && capture.feed().dropped() == 0; ++round) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    EXPECT_FALSE(capture.next([] { return true; }));
  }
  EXPECT_GT(capture.feed().dropped(), 0);
}

TEST_F(Live, GoesOnWithoutAStalledStreamAndTakesItBack) {
  give_backgrounds();
  Capture capture(settings);
  two.stall();
  EXPECT_TRUE(await_second(capture, false));
  two.stall(false);
  EXPECT_TRUE(await_second(capture, true));
  two.hang_up();
  EXPECT_TRUE(await_second(capture, false));
  EXPECT_THAT(capture.warnings(), testing::Contains(AllOf(HasSubstr("camera cam2"), Not(HasSubstr("secret")))));

  one.stall();
  int asked = 0;
  while (capture.next([&] { return ++asked > 20; })) continue;
  EXPECT_GT(asked, 20);
  one.hang_up();
}

TEST_F(Live, NeedsBackgroundsOrMasks) {
  EXPECT_THAT(opening(), is_refused_with("camera cam1", "--backgrounds"));
  const MjpegServer first_mask(plain), second_mask(plain);
  settings.mask_streams = {{"cam1", first_mask.url()}, {"cam2", second_mask.url()}};
  EXPECT_EQ(Capture(settings).next().value().views[1].mask.type(), CV_8U);
}

TEST_F(Live, RefusesWhatGivesNoPicture) {
  give_backgrounds();
  const MjpegServer dead([](int) { return cv::Mat(); });
  settings.streams["cam1"] = dead.url("admin:secret@");
  EXPECT_THAT(opening(), is_refused_with("camera cam1", "http://***@127.0.0.1", "no picture"));
  settings.streams["cam1"] = dead.url("***@");
  EXPECT_THAT(opening(), is_refused_with("camera cam1", "whole address"));
  settings.streams["cam1"] = settings.calibration;
  EXPECT_THAT(opening(), is_refused_with("camera cam1", "not a device"));
}

}  // namespace
}  // namespace myriad::test
