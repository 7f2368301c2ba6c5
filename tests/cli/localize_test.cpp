#include "cli/program.hpp"

namespace myriad::test {
namespace {

using testing::HasSubstr;

class Localize : public Program {
 protected:
  void SetUp() override {
    ASSERT_EQ(shell("myriad simulate localize --out in --duration 6").status, 0);
    const auto first = split(split(read("in/truth.tum"))[0], ' ');
    const double yaw = 2 * std::atan2(std::stod(first[6]), std::stod(first[7]));
    scratch.write("in/run.json", fmt::format(R"({{"map": "map.yaml", "log": "log.clf", "reference": "truth.tum",
                                                  "initial_pose": [{}, {}, {}], "out": "../out", "count": {{"max": 20000}}}})",
                                             first[1], first[2], yaw));
  }
};

TEST_F(Localize, WritesARowForEachScan) {
  const Outcome outcome = shell("myriad localize in/run.json --backend cpu");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  EXPECT_THAT(outcome.out, testing::AllOf(HasSubstr("Back end: cpu"), HasSubstr("report.html")));

  const auto truth = split(read("in/truth.tum")), poses = split(read("out/trajectory.tum"));
  const auto rows = split(read("out/estimates.csv"));
  ASSERT_EQ(poses.size(), truth.size());
  ASSERT_EQ(rows.size(), truth.size() + 1);
  EXPECT_THAT(rows[0], testing::StartsWith("time,x,y,yaw,sd_x,sd_y,sd_yaw,status,particles,ess,updated,ms"));
  double worst = 0;
  for (std::size_t i = 0; i < truth.size(); ++i) {
    const auto real = split(truth[i], ' '), pose = split(poses[i], ' '), row = split(rows[i + 1], ',');
    EXPECT_EQ(pose[0], real[0]);
    EXPECT_EQ(row[0], real[0]);
    EXPECT_NEAR(std::stod(row[1]), std::stod(pose[1]), 1e-6);
    EXPECT_EQ(row[7], "tracking");
    worst =
        std::max(worst, std::hypot(std::stod(pose[1]) - std::stod(real[1]), std::stod(pose[2]) - std::stod(real[2])));
  }
  EXPECT_LT(worst, 0.05);
  EXPECT_NEAR(read_json("out/summary.json")["error"]["max"], worst, 1e-5);
  EXPECT_THAT(read("out/report.html"), HasSubstr("Position error"));
}

TEST_F(Localize, ItsSummaryRepeatsTheRunAnywhereAndWithoutTheReference) {
  ASSERT_EQ(shell("myriad localize in/run.json --seed 5 --set sensor.sigma=0.1 --threads 1").status, 0);
  const Outcome again =
      shell("cd in && myriad localize ../out/summary.json --out ../again --threads 3 --set reference= --quiet");
  ASSERT_EQ(again.status, 0) << again.err;
  EXPECT_EQ(again.out, "");
  EXPECT_EQ(read("again/trajectory.tum"), read("out/trajectory.tum"));
  EXPECT_TRUE(read_json("again/summary.json")["error"].is_null());
}

TEST_F(Localize, TakesAConfigMadeFromAmclsParameters) {
  scratch.write("amcl.yaml", "odom_model_type: omni\nlaser_max_range: 12\nlaser_max_beams: 30\nbase_frame_id: body\n");
  const Outcome outcome = shell("myriad config localize --from amcl.yaml >my.json");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("-> motion.wheels"), HasSubstr("laser_max_beams")));
  ASSERT_EQ(shell("myriad localize my.json --map in/map.yaml --log in/log.clf --particles 1k --duration 1").status, 0);
  const auto config = read_json("out/localize/summary.json")["config"];
  EXPECT_EQ(config["motion"]["wheels"], "omnidirectional");
  EXPECT_EQ(config["sensor"]["max_range"], 12);
  EXPECT_TRUE(config["sensor"]["max_beams"].is_null());

  scratch.write("far.yaml", "alpha1: 0.2\nlaser_min_range: 1e6\n");
  expect_refusal("myriad config localize --from=far.yaml", {"far.yaml:2", "laser_min_range", "sensor.min_range"});
  expect_refusal("myriad config localize amcl.yaml", {"--from"});
  expect_refusal("myriad config track --from amcl.yaml", {"localize also takes --from"});
}

TEST_F(Localize, TakesAWindowOfTheLog) {
  ASSERT_EQ(shell("myriad localize in/run.json --start 0.3 --duration 0.4").status, 0);
  const auto poses = split(read("out/trajectory.tum"));
  ASSERT_EQ(poses.size(), 5);
  EXPECT_THAT(poses.front(), testing::StartsWith("0.300000 "));
}

TEST_F(Localize, SkipsCountsAndReportsBadRecords) {
  const Outcome outcome = shell(R"(sed '20s/ [0-9.]* / oops /9' in/log.clf | head -c -900 >bad.clf
                                   myriad localize in/run.json --log bad.clf)");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("bad.clf:20"));
  EXPECT_EQ(read_json("out/summary.json")["skipped_records"], 2);
  EXPECT_EQ(split(read("out/trajectory.tum")).size(), split(read("in/truth.tum")).size() - 2);
}

TEST_F(Localize, WarnsWhenTheScansDoNotFitTheMap) {
  const Outcome outcome =
      shell("sed -i 's/resolution: 0.05/resolution: 0.1/' in/map.yaml && myriad localize in/run.json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("fit the map poorly"));
}

TEST_F(Localize, RefusesBadInputAndLeavesEarlierResultsWhole) {
  ASSERT_EQ(shell("myriad localize in/run.json && cp -r out before && : >empty").status, 0);
  const std::string run = "myriad localize in/run.json ";
  expect_refusal(run + "--map nowhere.yaml", {"nowhere.yaml"});
  expect_refusal(run + "--map empty", {"empty"});
  expect_refusal(run + "--log empty", {"empty"});
  expect_refusal(run + "--log in/map.pgm", {"map.pgm", "CARMEN"});
  expect_refusal(run + "--reference in/map.yaml", {"map.yaml"});
  expect_refusal(run + "--initial-pose -900,0,0", {"map.yaml", "off the map"});
  expect_refusal(run + "--initial-pose 20,5,90", {"radians"});
  expect_refusal(run + "--reference out/trajectory.tum", {"trajectory.tum", "overwrite"});
  expect_refusal(run + "--start 100", {"log.clf", "lasts"});
  expect_refusal(run + "--particles 300M", {"particles", "268435456"});
  expect_refusal(run + "--set sensor.sigm=1", {"sensor.sigma"});
  expect_refusal(run + "--set sensor.sigma=nan", {"sensor.sigma"});
  expect_refusal("CUDA_VISIBLE_DEVICES= " + run + "--backend cuda", {"no GPU was found"});
  expect_refusal("myriad localize empty", {"empty"});
  expect_refusal("myriad localize --log in/log.clf", {"--map"});
  EXPECT_EQ(shell("diff -r before out").out, "");
}

TEST_F(Localize, RefusesACountThatMemoryCannotHold) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "the address sanitizer cannot run under a limit on memory";
#endif
  expect_refusal("ulimit -v 4000000; myriad localize in/run.json --backend cpu --particles 200M", {"particles", "GB"});
}

TEST_F(Localize, KeepsWhatItHasComputedOnCtrlC) {
  // The log would take minutes; the signal comes once poses are being written.
  const Outcome outcome = shell(R"(myriad simulate localize --out long --duration 600 --set robot.beams=60 --quiet
      myriad localize in/run.json --log long/log.clf --backend cpu --particles 100k & run=$!
      until find out -name trajectory.tum -size +0 2>/dev/null | grep -q . || ! kill -0 $run; do sleep 0.05; done
      kill -INT $run; wait $run)");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("interrupted"));
  const auto summary = read_json("out/summary.json");
  EXPECT_EQ(summary["interrupted"], true);
  EXPECT_EQ(summary["scans"], split(read("out/trajectory.tum")).size());
  EXPECT_THAT(read("out/report.html"), HasSubstr("</html>"));
}

TEST_F(Localize, LeavesNoVideoOfAnEarlierRun) {
  ASSERT_EQ(shell("myriad localize in/run.json --video --duration 1").status, 0);
  EXPECT_THAT(read("out/run.mp4"), HasSubstr("moov"));
  ASSERT_EQ(shell("myriad localize in/run.json --duration 1").status, 0);
  EXPECT_FALSE(std::filesystem::exists(scratch / "out/run.mp4"));
}

}  // namespace
}  // namespace myriad::test
