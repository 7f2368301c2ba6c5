#include "cli/program.hpp"

namespace myriad::test {
namespace {

class Show : public Program {
 protected:
  void SetUp() override { ASSERT_EQ(shell("myriad simulate localize --duration 0.5 --out in").status, 0); }

  const std::string localize = "myriad localize --map in/map.yaml --log in/log.clf --particles 1k --show --out run";
};

TEST_F(Show, IsRefusedWithoutADisplayBeforeAnythingIsWritten) {
  expect_refusal("env -u DISPLAY " + localize, {"--show", "DISPLAY is not set", "--video"});
  expect_refusal("DISPLAY=nonsense " + localize, {"DISPLAY=nonsense does not answer"});
  EXPECT_FALSE(exists(scratch / "run"));
}

TEST_F(Show, PlaysAWholeRecordingWithoutWritingAVideo) {
  if (shell("command -v xvfb-run").status != 0) GTEST_SKIP() << "xvfb is not installed";
  const Outcome outcome = shell("xvfb-run --auto-servernum " + localize);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_json("run/summary.json")["interrupted"], false);
  EXPECT_FALSE(exists(scratch / "run/run.mp4"));
}

}  // namespace
}  // namespace myriad::test
