#include "cli/program.hpp"

namespace myriad::test {
namespace {

const std::string simulate = "myriad simulate track --out studio --width 96 --height 64 --fps 1 ";

TEST_F(Program, SimulateTrackReplacesItsOwnEarlierResultsWhole) {
  ASSERT_EQ(shell(simulate + "--cameras 3 --masks --keypoints").status, 0);
  EXPECT_EQ(shell("ls studio/masks/cam03 | wc -l; ls studio/keypoints/cam03 | wc -l").out, "6\n6\n");
  EXPECT_EQ(split(read("studio/reference.csv")).size(), 7);

  ASSERT_EQ(shell("myriad simulate track studio/simulation.json --cameras 2 --masks=false --keypoints=false").status,
            0);
  EXPECT_THAT(split(shell("cd studio && find . -type f").out),
              testing::UnorderedElementsAre("./calibration.toml", "./reference.csv", "./track.json",
                                            "./simulation.json", "./videos/cam01.mp4", "./videos/cam02.mp4",
                                            "./backgrounds/cam01.png", "./backgrounds/cam02.png"));
}

TEST_F(Program, SimulateTrackLeavesARealRecordingAlone) {
  expect_refusal("mkdir -p studio/videos && echo take >studio/videos/cam01.mp4 && " + simulate,
                 {"studio/videos", "another folder"});
  EXPECT_EQ(read("studio/videos/cam01.mp4"), "take\n");
}

TEST_F(Program, SimulateTrackNamesWhatItRefuses) {
  scratch.write("lamp.bvh",
                "HIERARCHY\nROOT Base\n{ OFFSET 0 0 0 CHANNELS 1 Xrotation }\nMOTION\nFrames: 1\nFrame Time: 1\n0\n");
  expect_refusal(simulate + "--bvh lamp.bvh", {"lamp.bvh", "left hip"});
  expect_refusal("myriad simulate track --width 641", {"641x480", "even"});
}

}  // namespace
}  // namespace myriad::test
