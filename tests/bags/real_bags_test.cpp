// The figures are those of the recordings' SOURCES.md.
#include "bags/inspection.hpp"
#include "bags/messages.hpp"
#include "bags/robot_bag.hpp"
#include "localization/scoring.hpp"
#include "myriad/formats/ros_map.hpp"
#include "myriad/localizer.hpp"

namespace myriad::test {
namespace {

const std::filesystem::path real = data / "localization/bags";

bool is_near_wall(const OccupancyGrid& map, const Pose2& map_from_point) {
  const Pose2 point = inverse(map.map_from_grid) * map_from_point;
  const int column = std::floor(point.x / map.resolution), row = std::floor(point.y / map.resolution);
  const int reach = std::lround(0.1 / map.resolution);
  for (int j = std::max(row - reach, 0); j <= std::min(row + reach, map.height - 1); ++j) {
    for (int i = std::max(column - reach, 0); i <= std::min(column + reach, map.width - 1); ++i) {
      if (map.at(i, j) == Cell::occupied) return true;
    }
  }
  return false;
}

/// A bag followed from a start pose, with the default settings.
struct Followed {
  std::vector<StampedPose> poses;
  double metres = 0, tracking_share = 0;
  double wall_share = 0;  ///< Of the returns, those within about 0.1 m of a wall.

  Followed(const std::string& bag, const std::string& yaml, const Pose2& start, const BagSettings& settings = {}) {
    const Reading reading(real / bag, settings);
    EXPECT_THAT(reading.warnings, testing::IsEmpty());
    const OccupancyGrid map = read_ros_map(real / yaml).grid;
    Localizer localizer(map, {.initial_pose = start});
    double returns = 0;
    Pose2 last = reading.entries.front().odom_from_base;
    for (const auto& [scan, odometry] : reading.entries) {
      const PoseEstimate estimate = localizer.update(scan, odometry);
      poses.push_back({scan.time, estimate.map_from_base});
      metres += distance(std::exchange(last, odometry), odometry);
      tracking_share += (estimate.status == Status::tracking) / static_cast<double>(reading.entries.size());
      for (std::size_t beam = 0; beam < scan.ranges.size(); beam += 11) {
        if (!scan.is_return(scan.ranges[beam])) continue;
        ++returns;
        wall_share += is_near_wall(map, estimate.map_from_base * scan.base_from_laser *
                                            Pose2{0, 0, scan.bearing(beam)} * Pose2{scan.ranges[beam], 0, 0});
      }
    }
    wall_share /= returns;
  }
};

void expect_about(const Pose2& pose, const Pose2& stated) {
  EXPECT_LT(distance(pose, stated), 0.2);
  EXPECT_NEAR(wrapped(pose.yaw - stated.yaw), 0, 0.1);
}

TEST(RealBags, FollowsThePioneersWholeRecordingByTfAlone) {
  SKIP_WITHOUT_DATA();
  const Pose2 start{10.6, 12.6, 0.67};
  const Followed run("ros1_pioneer/lgfloor2.bag", "ros1_pioneer/lgfloor.yaml", start);
  ASSERT_EQ(run.poses.size(), 1640);
  expect_about(run.poses[10].pose, start);
  EXPECT_NEAR(run.metres, 73, 0.5);
  EXPECT_GT(run.tracking_share, 0.8);
  EXPECT_GT(run.wall_share, 0.7);  // The map lacks the furniture.
}

TEST(RealBags, FollowsTheWholeRecordingOfStageToItsGroundTruth) {
  SKIP_WITHOUT_DATA();
  const Followed run("ros1_stage/simpath2.bag", "ros1_stage/meeting.yaml", {27.61, 12.66, 0.82});
  EXPECT_GT(run.tracking_share, 0.8);
  EXPECT_GT(run.wall_share, 0.8);

  std::vector<StampedPose> truth;
  Bag bag(real / "ros1_stage/simpath2.bag", [](const Topic& topic) { return topic.name == "/base_pose_ground_truth"; });
  while (const auto message = bag.next()) {
    const Transform transform = decode_transforms(*message).at(0);
    const Pose2 pose = projected(transform.parent_from_child);
    truth.push_back({transform.time, {0.9668 * pose.x + 15.05, 0.9684 * pose.y + 15.225, pose.yaw}});
  }
  Scorer scorer(truth);
  for (const StampedPose& pose : run.poses) scorer.add(pose);
  const Errors errors = scorer.errors().value();
  EXPECT_EQ(errors.poses, 634);
  // The simulated world is 3.3% larger than the map, which is 0.18 m at the lidar's full range.
  EXPECT_LT(errors.rmse, 0.12);
  EXPECT_LT(errors.max, 0.3);
}

TEST(RealBags, FollowsTheWholeRecordingOfATurtleBot4WithATurnedLidar) {
  SKIP_WITHOUT_DATA();
  const Followed run("ros2_sqlite_turtlebot4/macfirst_floor_take_2", "ros2_sqlite_turtlebot4/mac_1st_floor_9_23.yaml",
                     {6.43, -8.89, 1.70});
  ASSERT_EQ(run.poses.size(), 357);
  expect_about(run.poses.back().pose, {8.15, -14.71, -1.02});
  EXPECT_GT(run.tracking_share, 0.8);
  EXPECT_GT(run.wall_share, 0.8);
}

TEST(RealBags, AsksOnceForWhatTheWholeRecordingOfATurtleBot3Lacks) {
  SKIP_WITHOUT_DATA();
  const std::string bag = "ros2_mcap_turtlebot3/test_run_stress_v2";
  EXPECT_THAT([&] { return LogReader(real / bag); },
              is_refused_with("/filtered_scan, /scan", "bag.scan_topics", "base_scan", "bag.mount"));
  const Pose2 pose{-2, -0.5, 0};
  const Followed run(bag, "ros2_mcap_turtlebot3/map.yaml", pose,
                     {.scan_topics = "/scan", .mount = Pose2{-0.064, 0, 0}});
  ASSERT_EQ(run.poses.size(), 91);
  expect_about(run.poses.back().pose, pose);
}

TEST(RealBags, AWholeRecordingWithNoScansIsRefusedButShown) {
  SKIP_WITHOUT_DATA();
  const auto bag = real / "ros2_mcap_nav2_no_scan/nav2_turtlebot.mcap";
  EXPECT_THAT([&] { return LogReader(bag); }, is_refused_with("LaserScan", "/amcl_pose", "/odom"));
  const std::string text = inspection(bag, {});
  for (const char* part : {"zstd", "97.4 s", "2639", "5422", "135", "rplidar_link", "odom > base_link on /tf: 34."}) {
    EXPECT_THAT(text, testing::HasSubstr(part));
  }
}

}  // namespace
}  // namespace myriad::test
