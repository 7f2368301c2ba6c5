#include "bags/robot_bag.hpp"
#include "cli/program.hpp"

namespace myriad::test {
namespace {

using testing::HasSubstr;

class Bags : public Program {
 protected:
  void SetUp() override {
    std::string cells(std::size_t{81} * 61, '\0');
    for (int row = 1; row < 60; ++row) std::fill_n(&cells[row * 81 + 1], 79, '\xfe');
    scratch.write("room.pgm", "P5 81 61 255\n" + cells);
    scratch.write("room.yaml",
                  "{image: room.pgm, resolution: 0.1, origin: [-4.05, -3.05, 0], negate: 0, occupied_thresh: 0.65, "
                  "free_thresh: 0.196}");
  }

  const std::string localize = "myriad localize --map room.yaml --log robot.mcap --initial-pose 0,-1,0 --particles 2k ";
};

TEST_F(Bags, LocalizeAsksForAMountAndThenRecordsItsChoice) {
  RobotBag().scans().odometry().sort().write(scratch);
  expect_refusal(localize, {"robot.mcap", "bag.mount"});
  const Outcome outcome = shell(localize + "--set bag.mount=0.2,0.1,0.5 --out out");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const auto summary = read_json("out/summary.json");
  EXPECT_THAT(summary["log_choice"].get<std::string>(), HasSubstr("/scan (laser at 0.2,0.1,0.5 as given)"));
  EXPECT_THAT(outcome.out, HasSubstr(summary["log_choice"].get<std::string>()));
  EXPECT_LT(distance({summary["final_pose"][0], summary["final_pose"][1]}, circling(first_stamp + 2.9)), 0.1);

  ASSERT_EQ(shell("myriad localize out/summary.json --out again").status, 0);
  EXPECT_EQ(read("again/trajectory.tum"), read("out/trajectory.tum"));
}

TEST_F(Bags, StartAndDurationRunOnWhereTheClockIsSetBack) {
  RobotBag bag = RobotBag().scans().odometry().mount().sort();
  for (Message& message : bag.messages) message.stamp -= message.stamp > first_stamp + 0.95 ? 10 : 0;
  bag.write(scratch);
  const Outcome outcome = shell(localize + "--start 0.5 --duration 1 --out out");
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("clock"));
  const auto poses = split(read("out/trajectory.tum"));
  ASSERT_EQ(poses.size(), 12);
  EXPECT_THAT(poses.front(), testing::StartsWith("1000.500000 "));
  EXPECT_THAT(poses.back(), testing::StartsWith("991.600000 "));
}

TEST_F(Bags, InspectShowsABagThatLocalizeRefusesAndACarmenLog) {
  RobotBag().scans().odometry().sort().write(scratch);
  scratch.write("log.clf", "FLASER 3 1 2 3 0.5 0 0 0 0 0 7 host 0\nFLASER 3 1 2 3 0.8 0 0 0.3 0 0 8 host 1\n");
  for (const auto& [arguments, part] : {std::pair("robot.mcap", "Lacks:    tf does not place"),
                                        {"--set bag.mount=0,0,0 robot.mcap", "Takes:    scans /scan"},
                                        {"log.clf", "on the base at 0.5,0,0\nOdometry: 0.3 m"}}) {
    const Outcome outcome = shell(std::string("myriad inspect ") + arguments);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr(part));
  }
  expect_refusal("myriad inspect", {"myriad inspect LOG"});
  expect_refusal("myriad inspect nowhere.bag", {"nowhere.bag"});
  expect_refusal("myriad inspect room.pgm", {"room.pgm"});
}

}  // namespace
}  // namespace myriad::test
