#include "cli/program.hpp"

namespace myriad::test {
namespace {

using testing::HasSubstr;
const std::filesystem::path source = MYRIAD_SOURCE_DIR;

TEST_F(Program, DemoFollowsAWholeRecordingFromNoInitialPose) {
  const Outcome outcome = shell("myriad demo localize");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("out/demo/report.html"));
  const auto summary = read_json("out/demo/summary.json");
  EXPECT_TRUE(summary["config"]["initial_pose"].is_null());
  EXPECT_LT(summary["first_fix"]["metres"], 5);
  EXPECT_LT(summary["error_from_first_fix"]["max"], 0.1);
}

TEST_F(Program, DemoCapturesTheWholeRecordingOfAHandstandToo) {
  const Outcome outcome = shell("myriad demo");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("out/demo/report.html"), HasSubstr("out/demo/track/report.html")));
  EXPECT_LT(read_json("out/demo/track/summary.json")["error"]["mean"], 0.045);
  EXPECT_NE(read("out/demo/track/run.mp4"), "");
}

TEST_F(Program, BenchTimesEachFilterAtEachCount) {
  for (const std::string job : {"engine", "localize"}) {
    const Outcome outcome = shell("myriad bench " + job + " --particles 100,1k --backend cpu --threads 1");
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    const auto timings = read_json("out/bench/summary.json")[job]["timings"];
    ASSERT_EQ(timings.size(), job == "engine" ? 6 : 4);  // The engine is timed as a bank too.
    EXPECT_EQ(timings[1]["filter"], "scalar baseline");
    EXPECT_EQ(timings[3]["particles"], 1000);
    EXPECT_DOUBLE_EQ(timings[3]["speedup"], timings[1]["ms"].get<double>() / timings[3]["ms"].get<double>());
    EXPECT_THAT(read("out/bench/" + job + ".svg"), HasSubstr("30 Hz"));
    if (job != "localize") continue;
    EXPECT_EQ(read_json("out/bench/summary.json")["beam"]["timings"][3]["filter"], "cpu, table");
    EXPECT_THAT(outcome.out, HasSubstr("rays/s"));
  }
}

TEST_F(Program, BenchTracksAWholeRecordingBesideAPlainFilterOfEqualCost) {
  const Outcome outcome =
      shell("myriad bench --particles 100 --track-particles 256 --layers 4 --duration 0.1 --backend cpu");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto summary = read_json("out/bench/summary.json");
  EXPECT_TRUE(summary.contains("engine") && summary.contains("localize"));
  EXPECT_EQ(summary["track"]["frames"], 6);
  const auto timings = summary["track"]["timings"];
  ASSERT_EQ(timings.size(), 2);
  EXPECT_EQ(timings[1]["particles"], 256 * 4);
  EXPECT_EQ(timings[1]["layers"], 1);
  EXPECT_LT(timings[0]["mean_error"].get<double>(), 0.2);  // No limb counts as lost within this.
  EXPECT_GT(timings[0]["poses_per_second"].get<double>(), 0);
  EXPECT_THAT(outcome.out, HasSubstr("cpu, annealed"));
  EXPECT_THAT(read("out/bench/track.svg"), HasSubstr("cpu, 4 layers"));
}

TEST_F(Program, BenchRefusesACountThatTheBodyTrackerCannotTake) {
  expect_refusal("myriad bench track --particles 1k,100", {"particles", "256"});
}

TEST_F(Program, ContourWritesItsResultsAndASummaryThatRepeatsTheRun) {
  std::filesystem::create_directory(scratch / "film");
  for (int frame = 0; frame < 4; ++frame) {
    std::string pixels(std::size_t{64} * 48, 30);
    for (int row = 16; row < 32; ++row) pixels.replace(64 * row + 10 + 3 * frame, 16, 16, 120);
    scratch.write(fmt::format("film/{}.pgm", frame), "P5 64 48 255\n" + pixels);
  }
  scratch.write("box.csv", "x,y\n12.5,15.5\n28.5,15.5\n28.5,31.5\n12.5,31.5\n");
  const std::string contour = "myriad contour --outline box.csv --particles 1k ";
  const Outcome outcome =
      shell(contour + "--input film --first-frame 1 --out a && myriad contour a/summary.json --video=false --out b");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto rows = split(read("a/estimates.csv"));
  ASSERT_EQ(rows.size(), 4);
  EXPECT_THAT(rows[0], testing::StartsWith("frame,time,x,y,"));
  EXPECT_NEAR(std::stod(split(rows[3], ',')[2]), 26.5, 1.5);
  EXPECT_EQ(read("b/estimates.csv"), read("a/estimates.csv"));
  EXPECT_THAT(read("a/report.html"), HasSubstr("image/jpeg"));
  EXPECT_TRUE(exists(scratch / "a/run.mp4"));
  EXPECT_FALSE(exists(scratch / "b/run.mp4"));

  expect_refusal(contour + "--input box.csv", {"myriad: box.csv", "not a video"});
  expect_refusal(contour + "--input film --first-frame 9", {"film", "no frame 9"});
  expect_refusal(contour + "--input film --learn-from a/estimates.csv", {"a/estimates.csv", "at least 10"});
}

TEST_F(Program, TheManualListsTheSettingsAsDeclared) {
  for (const std::string command : {"localize", "track", "contour", "filter", "simulate localize", "bench"}) {
    const Outcome table = shell("myriad config " + command + " --markdown");
    ASSERT_EQ(table.status, 0) << table.err;
    EXPECT_THAT(read_file(source / "docs/settings.md"), HasSubstr(table.out));
  }
}

TEST_F(Program, FilterWritesItsResultsAndASummaryThatRepeatsTheRun) {
  const std::string beacon = "myriad filter '" + (source / "configs/beacon.json").string() + "' ";
  const Outcome outcome =
      shell(beacon + "--set method=kalman --smooth --out a && myriad filter a/summary.json --out b");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto summary = read_json("a/summary.json");
  EXPECT_NEAR(summary["log_evidence"], 0.496636, 1e-6);
  EXPECT_NEAR(summary["mean"][0], 4.204341, 1e-6);
  EXPECT_NEAR(summary["covariance"][0][0], 1.0 / 2580, 1e-12);
  EXPECT_THAT(read("a/estimates.csv"),
              testing::StartsWith("step,x,sd_x,smoothed_x,smoothed_sd_x,log_evidence\n0,3.34,0.1,3.23147"));
  EXPECT_EQ(read("b/estimates.csv"), read("a/estimates.csv"));

  expect_refusal(beacon + "--set linear.reading_noise=0 --out a", {"linear.reading_noise"});
  expect_refusal(beacon + "--data a/estimates.csv --out a", {"its own data"});
  EXPECT_EQ(read("b/estimates.csv"), read("a/estimates.csv"));
}

TEST_F(Program, EveryExampleConfigRuns) {
  ASSERT_EQ(shell("myriad simulate localize --duration 0.3").status, 0);
  int examples = 0;
  for (const auto& file : std::filesystem::directory_iterator(source / "configs")) {
    if (file.path().stem().string().starts_with("track_")) continue;
    if (file.path().extension() != ".json" || read_file(file).find("\"model\"") != std::string::npos) continue;
    const Outcome outcome = shell("myriad localize '" + file.path().string() +
                                  "' --map out/simulation/map.yaml --log out/simulation/log.clf"
                                  " --reference out/simulation/truth.tum --particles 1k --out run --video=false");
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    ++examples;
  }
  EXPECT_GT(examples, 0);
}

}  // namespace
}  // namespace myriad::test
