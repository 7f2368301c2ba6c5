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
  double time = capture.next().value().time;
  EXPECT_EQ(time, 0);
  for (int round = 0; round < 3; ++round) {
    for (const int sent = std::max(one.sent(), two.sent()); std::min(one.sent(), two.sent()) < sent + 10;)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    EXPECT_GT(capture.next().value().time, time);
  }
  EXPECT_GT(capture.feed().dropped(), 0);

  // Nothing is queued: of all that was sent, one more instant remains.
  for (MjpegServer* server : {&one, &two}) server->hang_up();
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  std::optional<Instant> last;
  while (auto instant = capture.next()) last = std::move(instant);
  const auto& views = last.value().views;
  EXPECT_TRUE(number_of(views[0].image) == (one.sent() - 1) % 22 || number_of(views[1].image) == (two.sent() - 1) % 22);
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
