#include <numbers>

#include "bags/log_checks.hpp"
#include "simulation/dice.hpp"

namespace myriad::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr double pi = std::numbers::pi;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

TEST(BagScans, AMountMayBeUpsideDown) {
  // A roll of half a turn, and then a yaw of 0.5 below it, which is -0.5 from above.
  const Sweeper lidar{.mount{0.2, -0.1, -0.5}, .angle_min = -2, .is_upside_down = true};
  const Reading read(RobotBag()
                         .scans(lidar)
                         .odometry()
                         .fixed("base_link", "plate", {0.2, 0, 0.3, 1, 0, 0, 0})
                         .fixed("plate", "laser", level({0, 0.1, 0.5}))
                         .sort());
  expect_whole(read);
  EXPECT_THAT(read.choice, HasSubstr("0.2,-0.1,-0.5 upside down"));
  EXPECT_LT(track_error(read), same_track);
}

TEST(BagScans, AnyChainOfRotationsThatEndsLevelWorks) {
  Dice dice(1);
  for (int trial = 0; trial < 10; ++trial) {
    Place3 turn{};
    for (int i = 3; i < 7; ++i) turn[i] = dice.normal(1);
    const double norm = std::hypot(std::hypot(turn[3], turn[4]), std::hypot(turn[5], turn[6]));
    for (double& part : turn) part /= norm;
    // The second link points the other way, and so undoes the first.
    expect_whole(Reading(RobotBag()
                             .scans()
                             .odometry()
                             .fixed("base_link", "arm", turn)
                             .fixed("hand", "arm", turn)
                             .fixed("hand", "laser", level(Sweeper().mount))
                             .sort()));
  }
}

TEST(BagScans, BeamsMayRunClockwiseOrFromZeroToAFullTurn) {
  for (const Sweeper& lidar : {Sweeper{.angle_min = 1.95, .angle_increment = -0.05},
                               Sweeper{.beams = 720, .angle_min = 0, .angle_increment = 2 * pi / 720}}) {
    const Reading read(RobotBag().scans(lidar).odometry().mount().sort());
    expect_whole(read);
    EXPECT_LT(track_error(read), same_track);
  }
}

TEST(BagScans, BrokenScansArePassedOnWithNoReturns) {
  RobotBag bag = long_drive(3);
  bag.add_scan(first_stamp + 0.55, {.beams = 0});
  bag.add_scan(first_stamp + 0.65, {.frame = "", .beams = 0});
  bag.add_scan(first_stamp + 1.05, {}, [](auto& ranges) { std::ranges::fill(ranges, not_a_number); });
  bag.add_scan(first_stamp + 1.55, {.range_max = 0});
  for (const double increment : {not_a_number, 0.0, 1.0}) {
    bag.add_scan(first_stamp + 0.01 * bag.messages.size() + 0.005, {.angle_increment = increment},
                 [](auto& ranges) { std::ranges::fill(ranges, 1); });
  }
  const Reading read(bag.sort());
  ASSERT_EQ(read.entries.size(), 37);
  const auto is_blind = [](const LogEntry& entry) {
    return std::ranges::none_of(entry.scan.ranges, [&](float range) { return entry.scan.is_return(range); });
  };
  EXPECT_EQ(std::ranges::count_if(read.entries, is_blind), 7);
  EXPECT_LT(track_error(read), same_track);
}

TEST(BagScans, EachLidarHasItsOwnMountOnOneTopicOrTwo) {
  for (const char* topic : {"/scan", "/scan_rear"}) {
    const Sweeper rear{.topic = topic, .frame = "rear", .mount{-0.3, 0, pi}};
    RobotBag bag = RobotBag().scans(rear, 0.03, 3, 0.15);
    for (Message& message : bag.messages) message.recorded += 1.2;
    const Reading read(bag.scans().odometry().mount().mount(rear).sort());
    expect_whole(read, 50);
    EXPECT_TRUE(std::ranges::is_sorted(read.entries, {}, [](const LogEntry& entry) { return entry.scan.time; }));
    for (const LogEntry& entry : read.entries) EXPECT_EQ(entry.scan.lidar, entry.scan.base_from_laser.x < 0);
    EXPECT_LT(track_error(read), same_track);
  }
}

TEST(BagScans, AMountMayMove) {
  RobotBag bag;
  for (int i = 0; i < 30; ++i) bag.add_scan(first_stamp + 0.1 * i, {.mount{0.01 * i, 0, 0.1 * i}});
  for (int i = 0; i < 12; ++i)
    bag.add_pose("/tf", first_stamp + 0.3 * i, "base_link", "laser", level({0.03 * i, 0, 0.3 * i}));
  expect_whole(Reading(bag.odometry().sort()));
}

TEST(BagScans, ASlightTiltIsProjectedAndASteepOneIsNamed) {
  const auto pitched = [](double angle) { return Place3{0, 0, 1, 0, std::sin(angle / 2), 0, std::cos(angle / 2)}; };
  RobotBag slight = RobotBag().odometry().fixed("base_link", "laser", pitched(0.2));
  slight.add_scan(first_stamp, {.beams = 2, .angle_min = 0, .angle_increment = pi / 2}, [](auto& ranges) {
    ranges = {2, 2};
  });
  EXPECT_THAT(Reading(slight.sort()).entries.at(0).scan.ranges, ElementsAre(testing::FloatEq(2 * std::cos(0.2)), 2));

  RobotBag steep =
      RobotBag().scans({.topic = "/down", .frame = "nose"}).odometry().fixed("base_link", "nose", pitched(pi / 4));
  EXPECT_THAT(reading(steep.sort()), is_refused_with("/down", "45 degrees"));
  const Reading both(steep.scans().mount().sort());
  EXPECT_EQ(both.entries.size(), 30);
  EXPECT_THAT(both.warnings, ElementsAre(AllOf(HasSubstr("/down"), HasSubstr("45 degrees"))));
}

TEST(BagScans, AScanTakenWhileTurningIsDeskewed) {
  for (const double increment : {0.0015, -0.0015}) {
    Reading read(RobotBag().scans({.time_increment = increment}).odometry().mount().sort());
    expect_whole(read, 30, 2 * exact);  // The sweep's chord is 0.6 mm from its arc.
    for (LogEntry& entry : read.entries) entry.scan.sweep = {};
    EXPECT_GT(read.worst_wall_error(), 0.1);
  }
}

TEST(BagScans, AnAbsurdTimeIncrementIsNotBelieved) {
  for (const double increment : {0.005, 1.5, -0.1, not_a_number}) {
    const Reading read(RobotBag().scans({.time_increment = increment}).odometry().mount().sort());
    EXPECT_THAT(read.warnings, ElementsAre(AllOf(HasSubstr("de-skew 30 scans"), HasSubstr("time_increment"))));
    for (const LogEntry& entry : read.entries) EXPECT_THAT(entry.scan.sweep, testing::FieldsAre(0, 0, 0));
  }
}

TEST(BagScans, BadMessagesAreSkippedAndCounted) {
  RobotBag bag = long_drive(3);
  bag.add_pose("/tf", first_stamp + 1, "odom", "base_link", level({not_a_number, 0, 0}));
  bag.add_pose("/tf", first_stamp + 2, "odom", "base_link", {});
  bag.add_scan(first_stamp + 0.55, {});
  bag.messages.back().cdr = [whole = bag.messages.back().cdr](double stamp) { return whole(stamp).substr(0, 100); };
  const Reading read(bag.sort());
  EXPECT_EQ(read.entries.size(), 30);
  EXPECT_LT(read.worst_wall_error(), exact);
  EXPECT_EQ(read.skipped, 3);
  EXPECT_THAT(read.warnings, ElementsAre(HasSubstr("3 bad messages, the first at message 7 of /scan")));
}

}  // namespace
}  // namespace myriad::test
