#include <deque>
#include <opencv2/videoio.hpp>
#include <random>

#include "cli/program.hpp"
#include "myriad/formats/calibration.hpp"
#include "support/mjpeg_server.hpp"

namespace myriad::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
namespace fs = std::filesystem;

class Track : public Program {
 protected:
  /// Twelve frames from the start of the generated handstand.
  void simulate(const std::string& flags = "") {
    const Outcome outcome = shell(
        "myriad simulate track --out in --width 160 --height 120 --fps 30 --keypoints "
        "--first-frame 0 --last-frame 44 " +
        flags);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    cameras = read_calibration(scratch / "in/calibration.toml").cameras;
  }

  void recalibrate() const {
    std::ofstream out(scratch / "in/calibration.toml");
    write_calibration(out, cameras);
  }

  const std::string quickly = " --out out --backend cpu --layers 4 --particles 512";
  const std::string from_keypoints =
      "myriad track --calibration in/calibration.toml --keypoints in/keypoints --reference in/reference.csv" + quickly;
  std::vector<Camera> cameras;
};

TEST_F(Track, WritesEveryResultOfAWholeRecording) {
  simulate();
  const Outcome outcome = shell("myriad track in/track.json --keypoints in/keypoints --video --print-poses" + quickly);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, AllOf(HasSubstr("cam02: videos/cam02.mp4, keypoints/cam02"), HasSubstr("report.html")));

  const std::size_t frames = split(read("in/reference.csv")).size() - 1;
  const auto rows = split(read("out/joints.csv")), poses = split(outcome.out);
  ASSERT_EQ(rows.size(), frames + 1);
  ASSERT_EQ(poses.size(), frames);
  EXPECT_EQ(nlohmann::json::parse(poses.back())["joints"]["left_knee"].size(), 3);
  EXPECT_THAT(rows[0], testing::StartsWith("frame,time,status,"));
  EXPECT_THAT(read("out/motion.bvh"), HasSubstr(fmt::format("Frames: {}\nFrame Time: 0.0333", frames)));
  EXPECT_THAT(read("out/joints.trc"), testing::StartsWith("PathFileType"));
  EXPECT_THAT(read("out/report.html"), HasSubstr("mean error"));
  EXPECT_EQ(cv::VideoCapture(scratch / "out/run.mp4").get(cv::CAP_PROP_FRAME_COUNT), frames);

  const auto summary = read_json("out/summary.json");
  EXPECT_LT(summary["error"]["mean"], 0.15);
  EXPECT_THAT(summary["cameras"][3]["video"], testing::EndsWith("cam04.mp4"));
  EXPECT_GT(summary["timings"]["poses_per_second"], 0);
}

TEST_F(Track, ItsSummaryRepeatsAWholeRecordingWithoutTheReference) {
  simulate();
  ASSERT_EQ(shell(from_keypoints + " --threads 1").status, 0);
  EXPECT_EQ(read_json("out/summary.json")["error"]["frames"], read_json("out/summary.json")["frames"]);
  const Outcome again =
      shell("cd in && myriad track ../out/summary.json --out ../again --threads 2 --set reference= --quiet");
  EXPECT_EQ(again.out, "");
  EXPECT_THAT(again.err, HasSubstr("assumed; give --fps"));
  EXPECT_EQ(read("again/joints.csv"), read("out/joints.csv"));
  expect_refusal(from_keypoints + " --reference out/joints.trc", {"overwrite its own reference"});
}

TEST_F(Track, GoesOnThroughCutAndMissingFrames) {
  simulate();
  const Outcome outcome =
      shell("rm in/keypoints/cam01/*0[7-9].json in/keypoints/cam01/*1?.json in/keypoints/cam02/*04.json && " +
            from_keypoints + " --fps 30");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err,
              AllOf(ContainsRegex("camera cam01[^\n]*ends after 7 of"), ContainsRegex("camera cam02[^\n]*frame 4")));
  EXPECT_EQ(split(read("out/joints.csv")).size(), split(read("in/reference.csv")).size());
  EXPECT_LT(read_json("out/summary.json")["error"]["mean"], 0.15);
}

TEST_F(Track, PairsSixteenShuffledCamerasOfAWholeRecording) {
  simulate("--cameras 16");
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    fs::rename(scratch / "in/keypoints" / cameras[i].name, scratch / fmt::format("in/keypoints/cam_{}_json", i));
    cameras[i].name = fmt::format("cam_{}", i);
  }
  fs::remove_all(scratch / "in/keypoints/cam_1_json");
  std::ranges::shuffle(cameras, std::mt19937(1));
  recalibrate();
  const Outcome outcome = shell(from_keypoints + " --fps 30");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("cam_10: keypoints/cam_10_json"));
  EXPECT_THAT(outcome.err, HasSubstr("for want of an input: cam_1\n"));
  EXPECT_LT(read_json("out/summary.json")["error"]["mean"], 0.15);
}

TEST_F(Track, StatesThatItConvertsMillimetres) {
  simulate();
  for (Camera& camera : cameras) camera.camera_from_world.translation() *= 1000;
  recalibrate();
  const Outcome outcome = shell(from_keypoints + " --fps 30");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, ContainsRegex("mm|millimetres"));
  EXPECT_LT(read_json("out/summary.json")["error"]["mean"], 0.15);
}

TEST_F(Track, RefusesCameraToWorldPoses) {
  simulate();
  for (Camera& camera : cameras) camera.camera_from_world = camera.camera_from_world.inverse();
  recalibrate();
  expect_refusal(from_keypoints, {"calibration.toml", "camera-to-world"});
}

TEST_F(Track, RefusesBadVideosInOneLineAndKeepsEarlierResults) {
  simulate();
  fs::create_directory(scratch / "out");
  scratch.write("out/joints.csv", "earlier");
  const std::string run = " && myriad track in/track.json" + quickly;
  expect_refusal("for c in 1 2 3 4; do mkdir -p empty/cam0$c && cp in/backgrounds/cam0$c.png empty/cam0$c/0.png; done" +
                     run + " --videos empty --fps 30",
                 {"cam01"});
  expect_refusal("truncate -s 900 in/videos/cam03.mp4" + run, {"camera cam03", "damaged"});
  expect_refusal("rm in/videos/cam0[234].mp4" + run, {"only camera cam01"});
  expect_refusal("true" + run + " --videos rtsp://me:secret@door/1", {"rtsp://***@door/1"});
  EXPECT_EQ(read("out/joints.csv"), "earlier");
}

TEST_F(Track, TheExampleConfigRunsOnAWholeRecording) {
  simulate();
  ASSERT_EQ(shell("mkdir out && mv in out/studio").status, 0);
  const Outcome outcome = shell("cp -r '" MYRIAD_SOURCE_DIR
                                "/configs' . && myriad track configs/track_simulated.json "
                                "--duration 0.2 --layers 4");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_json("out/tracked/summary.json")["frames"], 6);
}

class TrackLive : public Track {
 protected:
  /// Each camera serves its first picture again and again.
  void SetUp() override {
    simulate();
    nlohmann::json config{{"calibration", "calibration.toml"}, {"backgrounds", "backgrounds"}};
    for (const Camera& camera : cameras) {
      cv::Mat picture;
      cv::VideoCapture(scratch / "in/videos" / (camera.name + ".mp4")).read(picture);
      config["streams"][camera.name] = servers.emplace_back([picture](int) { return picture; }, 10).url("me:secret@");
    }
    scratch.write("in/live.json", config.dump());
  }

  void expect_results(const Outcome& outcome) const {
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto summary = read_json("out/summary.json");
    EXPECT_EQ(summary["frames"], split(read("out/joints.csv")).size() - 1);
    EXPECT_GT(summary["live"]["latency_ms"]["median"], 0);
    EXPECT_THAT(outcome.err, HasSubstr("dropped; latency"));
    for (const std::string& text : {outcome.err, read("out/summary.json"), read("out/report.html")})
      EXPECT_THAT(text, AllOf(HasSubstr("***@127.0.0.1"), Not(HasSubstr("secret"))));
  }

  const std::string live = "myriad track in/live.json --print-poses" + quickly;
  std::deque<MjpegServer> servers;
};

TEST_F(TrackLive, TheExampleConfigKeepsAWholeRecordingOfItsDuration) {
  const std::string streams = fmt::format("cam01={},cam02={},cam03={},cam04={}", servers[0].url("me:secret@"),
                                          servers[1].url(), servers[2].url(), servers[3].url());
  expect_results(shell("myriad track '" MYRIAD_SOURCE_DIR "/configs/track_live.json' --calibration in/calibration.toml "
                       "--backgrounds in/backgrounds --show=false --duration 1.5 --streams " +
                       streams + quickly));
}

TEST_F(TrackLive, CtrlCKeepsTheWholeRecording) {
  expect_results(shell(
      live + " > poses & until grep -qs pelvis poses || ! kill -0 $!; do sleep 0.05; done; kill -INT $!; wait $!"));
  EXPECT_EQ(split(read("poses")).size(), read_json("out/summary.json")["live"]["tracked_frames"]);
}

TEST_F(TrackLive, AReaderThatLeavesKeepsTheWholeRecording) {
  expect_results(shell(live + " --video | grep -m 1 pelvis"));
  EXPECT_GT(nlohmann::json::parse(read("stdout"))["latency_ms"], 0);
  EXPECT_GT(cv::VideoCapture(scratch / "out/run.mp4").get(cv::CAP_PROP_FRAME_COUNT), 0);
}

}  // namespace
}  // namespace myriad::test
