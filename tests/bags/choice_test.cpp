#include "bags/fixtures.hpp"
#include "bags/inspection.hpp"
#include "bags/log_checks.hpp"

namespace myriad::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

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
