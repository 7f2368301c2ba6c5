#include "bags/fixtures.hpp"
#include "bags/log_checks.hpp"
#include "myriad/formats/carmen.hpp"
#include "simulation/dice.hpp"

namespace myriad::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(BagTime, SwappedMessagesAndRepeatedStampsLeaveTheTrack) {
  RobotBag bag = long_drive(6);
  Dice dice(2);
  std::size_t repeated_scans = 0;
  for (std::size_t i = 1, count = bag.messages.size(); i < count;
       i += 9, repeated_scans += is_scan(bag.messages.back())) {
    bag.messages.push_back(bag.messages[i]);
  }
  bag.sort();
  for (std::size_t i = 8; i < bag.messages.size(); ++i) {
    if (dice.chance(0.3)) std::swap(bag.messages[i], bag.messages[i - dice.index(8)]);
  }
  const Reading read(bag);
  ASSERT_EQ(read.entries.size(), 60);
  for (int i = 0; i < 60; ++i) EXPECT_NEAR(read.entries[i].scan.time, first_stamp + 0.1 * i, 1e-6);
  EXPECT_GT(repeated_scans, 0);
  EXPECT_EQ(read.skipped, repeated_scans);
  EXPECT_LT(read.worst_wall_error(), exact);
  EXPECT_LT(track_error(read), same_track);
}

TEST(BagTime, AClockThatIsSetBackGetsOneWarningAndMixesNothing) {
  for (const auto& [step, tf_delay] : {std::pair(10, 0.0), {10, 0.5}, {2, 0.5}, {10, -0.5}, {900, 0.0}}) {
    SCOPED_TRACE(testing::Message() << step << " " << tf_delay);
    RobotBag bag = long_drive(24);
    for (Message& message : bag.messages) message.recorded += message.topic == "/tf" ? tf_delay : 0;
    for (Message& message : bag.sort().messages) {
      if (message.stamp < first_stamp + 11.99) continue;
      message.stamp -= step;
      message.recorded -= step;
    }
    const Reading read(bag);
    ASSERT_EQ(read.entries.size(), 240);
    for (int i = 0; i < 240; ++i)
      EXPECT_NEAR(read.entries[i].scan.time, first_stamp + 0.1 * i - (i < 120 ? 0 : step), 1e-6);
    EXPECT_LT(read.worst_wall_error(), exact);
    EXPECT_THAT(read.warnings, ElementsAre(AllOf(HasSubstr("clock"), HasSubstr("1011.9"))));
    EXPECT_NEAR(read.elapsed, 23.8, 1e-6);
    if (tf_delay < 0) {
      EXPECT_LT(track_error(read, [](std::size_t i) { return i < 120 ? 0 : 10; }), same_track);
    }
  }
}

TEST(BagTime, NoContainerSortsTheTwoSidesOfAClocksStepTogether) {
  for (const char* name : {"set_back.bag", "set_back.mcap", "set_back"}) {
    const Reading read(bags / name);
    ASSERT_EQ(read.entries.size(), 40) << name;
    for (int i = 0; i < 40; ++i) EXPECT_NEAR(read.entries[i].odom_from_base.x, 0.05 * i, 1e-5) << name;
    EXPECT_THAT(read.warnings, ElementsAre(AllOf(HasSubstr("clock"), HasSubstr("1700000002.4"))));
  }
}

TEST(BagTime, ACarmenLogsClockMayBeSetBackToo) {
  const Scratch scratch;
  std::vector<LogEntry> entries = Reading(long_drive(3)).entries;
  entries[5].scan.time -= 0.9;  // As real logs have it.
  std::ostringstream log;
  for (int i = 0; i < 30; ++i) {
    entries[i].scan.time -= i < 15 ? 0 : 10;
    write_carmen(log, entries[i]);
  }
  const Reading read(scratch.write("log.clf", log.str()));
  EXPECT_EQ(read.entries.size(), 30);
  EXPECT_THAT(read.warnings, ElementsAre(AllOf(HasSubstr("clock"), HasSubstr("1001.4"))));
  EXPECT_NEAR(read.elapsed, 2.8, 1e-6);
}

TEST(BagTime, ALoneWrongStampCostsOneMessage) {
  for (const double stamp : {0.0, 2e9}) {
    for (const bool of_scan : {false, true}) {
      RobotBag bag = long_drive(3);
      std::find_if(bag.messages.begin() + 50, bag.messages.end(), [&](const Message& message) {
        return is_scan(message) == of_scan;
      })->stamp = stamp;
      const Reading read(bag);
      EXPECT_EQ(read.entries.size(), 30 - of_scan);
      EXPECT_LT(read.worst_wall_error(), exact);
      EXPECT_THAT(read.warnings, ElementsAre(HasSubstr("its stamp leaps")));
    }
  }
}

TEST(BagTime, LateTfAndAStaticMountAtTheEndLoseNoScan) {
  for (const double delay : {0.5, 20.0}) {
    RobotBag bag = RobotBag().odometry();
    for (Message& message : bag.messages) message.recorded += delay;
    expect_whole(Reading(bag.scans().sort().mount()));
  }
}

TEST(BagTime, ScansOnAnotherClockAreRefusedWithBothSpans) {
  for (const bool moves : {true, false}) {
    RobotBag bag;
    if (!moves) bag.path = [](double) { return Pose2{}; };
    for (Message& message : bag.scans().messages) message.stamp += 3600;
    EXPECT_THAT(reading(bag.odometry().mount().sort()), is_refused_with("4600.000 to 4602.900", "999.813 to 1003.173"));
  }
}

TEST(BagTime, ARobotAtRestNeedsNoOdometry) {
  // It stands, drives from second 5 to 7, stands, drives from 15 to 16, and stands. Only driving is published.
  RobotBag bag;
  bag.path = [](double time) {
    return circling(first_stamp + std::clamp(time - first_stamp - 5, 0.0, 2.0) +
                    std::clamp(time - first_stamp - 15, 0.0, 1.0));
  };
  bag.scans({}, 0, 25).mount();
  for (const auto& [from, to] : {std::pair(4.8, 7.1), {14.9, 16.1}}) bag.odometry("/tf", "odom", "base_link", from, to);
  expect_whole(Reading(bag.sort()), 250, 0.05);  // Its starts and stops fall between two poses.

  // The last pose may be published before the robot has quite stopped. It is then carried on for one period,
  // which is 0.032 rad, at ranges of up to 6 m.
  std::erase_if(bag.messages,
                [](const Message& message) { return !is_scan(message) && message.stamp > first_stamp + 16; });
  expect_whole(Reading(bag), 250, 0.2);
}

TEST(BagTime, ScansOfAMovingRobotWithNoOdometryAreCounted) {
  RobotBag bag = RobotBag().scans({}, 0, 12).mount();
  const Reading read(bag.odometry("/tf", "odom", "base_link", 1, 3).odometry("/tf", "odom", "base_link", 8, 10).sort());
  EXPECT_THAT(read.entries.size(), AllOf(testing::Ge(40), testing::Le(52)));  // Each edge reaches 0.3 s further.
  EXPECT_EQ(read.skipped, 120 - read.entries.size());
  EXPECT_THAT(read.warnings, ElementsAre(HasSubstr("no odometry near")));
}

TEST(BagTime, AResetOfTheOdometryStaysOneLeap) {
  RobotBag bag = RobotBag().scans({.time_increment = 0.001}).mount().odometry("/tf", "odom", "base_link", -0.2, 1.5);
  bag.path = [](double time) { return Pose2{50, 0, 0} * circling(time); };
  for (const LogEntry& entry : Reading(bag.odometry("/tf", "odom", "base_link", 1.52, 3.2).sort()).entries) {
    EXPECT_LT(std::abs(std::remainder(entry.odom_from_base.x, 50)), 1.01);
    EXPECT_LT(distance(entry.scan.sweep, {}), 0.06);
  }
}

}  // namespace
}  // namespace myriad::test
