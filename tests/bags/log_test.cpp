#include <numbers>

#include "bags/fixtures.hpp"
#include "bags/inspection.hpp"
#include "bags/robot_bag.hpp"
#include "myriad/formats/carmen.hpp"
#include "myriad/localizer.hpp"
#include "simulation/dice.hpp"

namespace myriad::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr double pi = std::numbers::pi;
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
/// Interpolation cuts the circle's arc short by 0.13 mm.
constexpr double exact = 1e-3;

void expect_whole(const Reading& reading, std::size_t scans = 30, double tolerance = exact) {
  EXPECT_EQ(reading.entries.size(), scans);
  EXPECT_LT(reading.worst_wall_error(), tolerance);
  EXPECT_THAT(reading.warnings, IsEmpty());
  EXPECT_EQ(reading.skipped, 0);
}

auto reading(const RobotBag& bag, const BagSettings& settings = {}) {
  return [=] { return Reading(bag, settings).choice; };
}

bool is_scan(const Message& message) { return message.type.ends_with("LaserScan"); }

RobotBag long_drive(double seconds) {
  return RobotBag().scans({}, 0, seconds).odometry("/tf", "odom", "base_link", -0.2, seconds + 0.2).mount().sort();
}

/// The RMSE of a localizer's positions, where `delay` turns a stamp back into the time of the drive.
double track_error(const Reading& reading, const std::function<double(std::size_t)>& delay = {}) {
  OccupancyGrid room{161, 121, 0.05, {-room_x - 0.025, -room_y - 0.025, 0}, {}};
  room.cells.assign(std::size_t{161} * 121, Cell::occupied);
  for (int j = 1; j < 120; ++j) std::fill_n(&room.cells[j * 161 + 1], 159, Cell::free);
  Localizer localizer(room, {.initial_pose = circling(first_stamp),
                             .particles = 1000,
                             .backend = Backend::cpu,
                             .threads = 1,
                             .prior = {0.02, 0.02}});
  double sum = 0;
  for (std::size_t i = 0; i < reading.entries.size(); ++i) {
    const auto& [scan, odometry] = reading.entries[i];
    const Pose2 truth = circling(scan.time + (delay ? delay(i) : 0));
    sum += std::pow(distance(localizer.update(scan, odometry).map_from_base, truth), 2);
  }
  return std::sqrt(sum / reading.entries.size());
}

/// A perfect track is the baseline, so this is stricter than being within 0.02 m of the untouched bag's.
constexpr double same_track = 0.02;

TEST(BagLog, ReadsTheSameDriveFromEveryBagOfOtherWriters) {
  for (const char* name :
       {"ros1.bag", "ros1.mcap", "zstd.mcap", "sqlite3_none", "split", "ros1_by_topic.bag", "by_topic.mcap"}) {
    SCOPED_TRACE(name);
    for (const char* odom_topic : {"", "odom"}) {
      const Reading read(bags / name, {.odom_topic = odom_topic});
      ASSERT_EQ(read.entries.size(), 12);
      const auto& [scan, odometry] = read.entries.back();
      EXPECT_DOUBLE_EQ(scan.time, 1'700'000'001.1);
      EXPECT_NEAR(odometry.x, 0.55, 1e-9);
      EXPECT_NEAR(scan.base_from_laser.x, 0.1, 1e-9);
      EXPECT_NEAR(scan.ranges.at(18) * std::cos(scan.bearing(18)), 3 - 0.65, 1e-5);
      EXPECT_EQ(scan.range_max, 12);
    }
  }
}

TEST(BagLog, FindsOdometryInTfAloneOrInATopicAlone) {
  for (const std::string topic : {"/tf", "/wheels"}) {
    const Reading read(RobotBag().scans().odometry(topic).mount().sort());
    expect_whole(read);
    EXPECT_EQ(read.choice, "scans /scan (laser at 0.2,0.1,0.5); odometry odom > base_link on " + topic);
    EXPECT_LT(track_error(read), same_track);
  }
}

TEST(BagLog, TakesFramesWithSlashesOtherNamesOrNoName) {
  expect_whole(Reading(RobotBag().scans({.frame = "/laser"}).odometry("/tf", "/odom", "/base_link").mount().sort()));
  expect_whole(Reading(RobotBag().scans().odometry("/tf", "origin").mount().sort()));
  expect_whole(Reading(RobotBag().scans().odometry("/odom", "odom", "").mount().sort()));
  expect_whole(Reading(RobotBag().scans({.frame = "base_link", .mount{}}).odometry("/odom").sort()));
  for (const char* child : {"chassis", ""}) {
    expect_whole(Reading(
        RobotBag().scans().odometry("/odom", "odom", child).fixed("chassis", "laser", level(Sweeper().mount)).sort()));
  }
}

TEST(BagLog, NeverTakesALocalizedPoseForOdometry) {
  RobotBag bag;
  bag.path = [](double time) { return Pose2{time - first_stamp, 5, 1}; };
  bag.odometry("/base_pose_ground_truth").odometry("/amcl_odom").odometry("/odometry/filtered", "map");
  bag.odometry("/tf", "map", "odom").odometry("/tf", "world").odometry("/tf", "odom", "base_link_gt");
  bag.path = circling;
  bag.scans().mount().sort();
  EXPECT_THAT(reading(bag),
              is_refused_with("no odometry", "/base_pose_ground_truth", "world > base_link", "bag.odom_frame"));
  EXPECT_EQ(Reading(bag, {.odom_frame = "/world"}).entries[0].odom_from_base.y, 5);
  expect_whole(Reading(RobotBag(bag).odometry("/odom").sort()));
  expect_whole(Reading(bag.odometry("/tf").sort()));
}

TEST(BagLog, ListsTheCandidatesOfARealAmbiguity) {
  const RobotBag two_odometries = RobotBag().scans().odometry("/odom").odometry("/odometry/filtered").mount().sort();
  EXPECT_THAT(reading(two_odometries), is_refused_with("on /odom,", "on /odometry/filtered", "bag.odom_topic"));
  expect_whole(Reading(two_odometries, {.odom_topic = "/odom"}));

  const RobotBag filtered = RobotBag().scans().scans({.topic = "/clean"}).odometry().sort();
  EXPECT_THAT(reading(filtered), is_refused_with("/clean, /scan", "bag.scan_topics", "laser", "bag.mount"));
  expect_whole(Reading(filtered, {.scan_topics = "clean", .mount = Sweeper().mount}));
  expect_whole(Reading(filtered, {.scan_topics = "/clean, /scan", .mount = Sweeper().mount}), 60);
}

TEST(BagLog, RefusesWithWhatItFound) {
  EXPECT_THAT(reading(RobotBag().odometry("/odom")), is_refused_with("LaserScan", "/odom [nav_msgs/Odometry]"));
  EXPECT_THAT(reading(RobotBag().scans().mount()), is_refused_with("no odometry", "base_link > laser"));
  EXPECT_THAT(reading(RobotBag().scans().mount().fixed("odom", "base_link", level({}))),
              is_refused_with("no odometry"));
  const RobotBag bag = long_drive(1);
  EXPECT_THAT(reading(bag, {.scan_topics = "/scna"}), is_refused_with("scna", "/scan"));
  EXPECT_THAT(reading(bag, {.odom_topic = "/odom"}), is_refused_with("on the topic odom", "odom > base_link on /tf"));
  EXPECT_THAT(reading(bag, {.base_frame = "body"}), is_refused_with("the frame body", "odom > base_link"));
  EXPECT_THAT(reading(RobotBag().scans().scans({.frame = "rear"}).odometry().sort(), {.mount = Pose2{}}),
              is_refused_with("laser, rear"));
  EXPECT_THAT(Reading(bag, {.mount = Pose2{}}).warnings, ElementsAre(HasSubstr("bag.mount is not used")));
}

TEST(BagLog, FollowsTheRobotWhoseScansAreChosen) {
  RobotBag bag;
  bag.path = [](double time) { return circling(time + 2); };
  bag.scans({.topic = "/b/scan"}).odometry("/b/tf").add_pose("/b/tf_static", 0, "base_link", "laser", level({}));
  bag.path = circling;
  bag.scans({.topic = "/a/scan"})
      .odometry("/a/tf")
      .add_pose("/a/tf_static", 0, "base_link", "laser", level(Sweeper().mount));
  expect_whole(Reading(bag.sort(), {.scan_topics = "/a/scan"}));
}

TEST(BagLog, EstimatesTheBaseFrameThatIsAsked) {
  const Reading read(long_drive(3), {.base_frame = "laser"});
  expect_whole(read);
  EXPECT_LT(distance(read.entries[0].odom_from_base, circling(first_stamp) * Sweeper().mount), exact);
}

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

TEST(Inspection, ShowsABagThatCannotBeLocalizedAndKeepsItsTextHarmless) {
  const Scratch scratch;
  RobotBag bag =
      RobotBag().scans({.topic = "/scan\x1b[2J\n{}"}).odometry().fixed("a", "b", level({})).fixed("b", "a", level({}));
  const std::string text = inspection(bag.sort().write(scratch), {});
  for (const char* part :
       {"MCAP", "/scan?[2J?{}", "sensor_msgs/LaserScan", "30 at 10.0 Hz", "base_link, moving at 25.0 Hz",
        "60 beams from -57.3 to 111.7 degrees, 0.1 to 12 m, 100% returns", "no usable mount",
        "odom > base_link on /tf: 2.7 m", "Lacks:", "bag.mount"}) {
    EXPECT_THAT(text, HasSubstr(part));
  }
  EXPECT_EQ(text.find('\x1b'), std::string::npos);
  EXPECT_THAT(inspection(scratch / "robot.mcap", {.mount = Pose2{1, 2, 3}}),
              AllOf(HasSubstr("Takes:"), HasSubstr("1,2,3 as given")));
}

}  // namespace
}  // namespace myriad::test
