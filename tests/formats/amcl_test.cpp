#include <fmt/core.h>

#include <map>

#include "formats/amcl_import.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using Config = std::map<std::string, std::string>;

Config config_of(const AmclImport& import) {
  Config config;
  for (const auto& setting : import.carried) config[setting.key] = setting.value;
  return config;
}

class AmclTest : public testing::Test {
 protected:
  AmclImport import(const std::string& yaml, const std::string& node = {}) const {
    return import_amcl(read_amcl_node(scratch.write("params.yaml", yaml), node));
  }
  Config config(const std::string& yaml, const std::string& node = {}) const { return config_of(import(yaml, node)); }
  std::function<void()> importing(const std::string& yaml, const std::string& node = {}) const {
    return [this, yaml, node] { import(yaml, node); };
  }
  static std::string nav2(const std::string& parameters, const std::string& node = "amcl") {
    return node + ": {ros__parameters: {" + parameters + "}}\n";
  }

  Scratch scratch;
};

TEST_F(AmclTest, CarriesFactsAndNamesTheTuningThatItLeaves) {
  const AmclImport result = import(nav2(
      "robot_model_type: 'nav2_amcl::OmniMotionModel', laser_min_range: 0.3, laser_max_range: 12.0, alpha1: 0.01, "
      "base_frame_id: /chassis, odom_frame_id: wheels, scan_topic: /front, max_beams: 30, sigma_hit: 0.5, colour: 3"));
  EXPECT_EQ(config_of(result), (Config{{"motion.wheels", "omnidirectional"},
                                       {"sensor.min_range", "0.3"},
                                       {"sensor.max_range", "12"},
                                       {"bag.base_frame", "chassis"},
                                       {"bag.odom_frame", "wheels"},
                                       {"bag.scan_topics", "/front"}}));
  std::vector<std::string> left;
  left.reserve(result.left.size());
  for (const auto& parameter : result.left) left.push_back(parameter.name);
  EXPECT_THAT(left, testing::ElementsAre("alpha1", "max_beams", "sigma_hit", "colour"));
  EXPECT_THAT(result.text(), testing::AllOf(HasSubstr("laser_max_range -> sensor.max_range = 12\n"),
                                            HasSubstr("  colour\n      not known")));
}

TEST_F(AmclTest, LeavesStockNamesAndLimitsThatAreOff) {
  for (const std::string limit : {"-1.0", "0", "100.0", ".inf"}) {
    EXPECT_THAT(config(nav2("base_frame_id: base_footprint, odom_frame_id: /odom, scan_topic: scan, "
                            "laser_min_range: -1, laser_max_range: " +
                            limit)),
                IsEmpty());
  }
}

TEST_F(AmclTest, ReadsEveryLayoutAlike) {
  const std::string flat = "set_initial_pose: true, initial_pose.x: 1.5, initial_pose.y: -2, initial_pose.yaw: 0.5";
  for (const std::string& yaml : std::vector<std::string>{
           nav2(flat), nav2(flat, "/amcl"), nav2(flat, "/**"), nav2(flat, "/**/amcl"), nav2(flat, "/robot1/localizer"),
           "robot1:\n  " + nav2(flat), "/**:\n  " + nav2(flat), "amcl: {" + flat + "}", "{" + flat + "}",
           nav2("set_initial_pose: True, initial_pose: {x: 1.5, y: -2, z: 9, yaw: 0.5}"),
           nav2("Set_Initial_Pose: 'TRUE', initial_pose: [1.5, -2, 0.5]"),
           nav2("set_initial_pose: yes, initial_pose: [1.5, -2, 9, 0.5]"),
           nav2(flat) + nav2("use_sim_time: true", "amcl_map_client") + nav2("base_frame_id: a", "collision_monitor"),
           nav2("set_initial_pose: true", "/**") + nav2("initial_pose: [1.5, -2, 0.5]"),
           "initial_pose_x: 7\ninitial_pose_y: -2\ninitial_pose_a: 0.5\ninitial_pose_x: 1.5",
           "initial_pose_x: 1.5\rinitial_pose_y: -2\rinitial_pose_a: 0.5\r",
           "amcl/initial_pose_x: 1.5\n/amcl/initial_pose_y: -2\namcl.initial_pose_a: 0.5",
           "amcl: {initial_pose_x: 1.5, <<: {initial_pose_x: 9, initial_pose_y: -2}, initial_pose_a: .5}",
           std::string("\xEF\xBB\xBF# Title\r\n\r\namcl:\r\n\tros__parameters:\r\n\t\tset_initial_pose:\ttrue\r\n"
                       "\t\tinitial_pose: [1.5, -2, 0.5]  # start\r\n")}) {
    EXPECT_EQ(config(yaml), (Config{{"initial_pose", "1.5,-2,0.5"}})) << yaml;
  }
}

TEST_F(AmclTest, TakesAStartOnlyWhereTheFileSetsOne) {
  EXPECT_THAT(config(nav2("initial_pose: {x: 1, y: 2, yaw: 3}")), IsEmpty());
  EXPECT_THAT(config(nav2("set_initial_pose: False, initial_pose: {x: 1, y: 2, yaw: 3}")), IsEmpty());
  EXPECT_THAT(config("{initial_pose_x: 0.0, initial_pose_y: 0.0, initial_pose_a: 0.0, initial_cov_xx: 1}"), IsEmpty());
  EXPECT_EQ(config(nav2("set_initial_pose: true")), (Config{{"initial_pose", "0,0,0"}}));
}

TEST_F(AmclTest, TurnsVariancesIntoDeviations) {
  EXPECT_EQ(config("{initial_pose_x: 1, initial_cov_xx: 0.25, initial_cov_yy: 4, initial_cov_aa: 0.09}"),
            (Config{{"initial_pose", "1,0,0"}, {"prior.position_sd", "2"}, {"prior.yaw_sd", "0.3"}}));
  EXPECT_EQ(config("{initial_pose_x: 1, initial_cov_xx: 0}"), (Config{{"initial_pose", "1,0,0"}}));
}

TEST_F(AmclTest, LeavesWhatALaunchFileWouldFillIn) {
  const AmclImport result = import(
      "initial_pose_x: $(arg x)\ninitial_pose_y: 2\nbase_frame_id: <robot_namespace>/base\n"
      "laser_max_range: ${RANGE}\nscan_topic: {{ topic }}\n");
  EXPECT_THAT(result.carried, IsEmpty());
  ASSERT_EQ(result.left.size(), 5);
  for (const auto& parameter : result.left) EXPECT_THAT(parameter.reason, HasSubstr("launch file")) << parameter.name;
}

TEST_F(AmclTest, NamesSeveralNodesAndTakesTheChosenOne) {
  const std::string yaml = nav2("laser_min_range: 0.2", "/**/amcl") + nav2("laser_min_range: 0.9", "/left/*") +
                           nav2("laser_max_range: 8, scan_topic: scan", "/left/amcl") +
                           nav2("laser_max_range: 9, scan_topic: scan", "/right/amcl");
  EXPECT_THAT(importing(yaml), is_refused_with("several", "--node", "'/left/amcl', '/right/amcl'"));
  EXPECT_THAT(importing(yaml, "amcl"), is_refused_with("no AMCL node 'amcl'", "/left/amcl"));
  EXPECT_EQ(config(yaml, "right/amcl"),
            (Config{{"sensor.min_range", "0.2"}, {"sensor.max_range", "9"}, {"bag.scan_topics", "/right/scan"}}));
}

TEST_F(AmclTest, RefusesBadValuesAndOtherFiles) {
  EXPECT_THAT(importing("alpha1: 1\nlaser_max_range: 12,5"), is_refused_with("params.yaml:2", "'12,5'", "a number"));
  EXPECT_THAT(importing("laser_min_range: 5\nlaser_max_range: 2"), is_refused_with(":2", "more than laser_min_range"));
  EXPECT_THAT(importing("initial_pose_x: nan"), is_refused_with("initial_pose_x is 'nan'"));
  EXPECT_THAT(importing("initial_pose: [1, 2]"), is_refused_with("[x, y, yaw]"));
  EXPECT_THAT(importing("set_initial_pose: maybe"), is_refused_with("true or false"));
  EXPECT_THAT(importing("amcl:\n  alpha1: 1\n\talpha2: 1"), is_refused_with("params.yaml:3", "tab"));
  EXPECT_THAT(importing("image: map.pgm\nresolution: 0.05"), is_refused_with("no parameters of AMCL"));
  EXPECT_THAT(importing(nav2("scan_topic: a", "slam_toolbox")), is_refused_with("no parameters of AMCL"));
  EXPECT_THAT(importing("<launch>\n</launch>"), is_refused_with("has no keys", "parameter file"));
}

TEST_F(AmclTest, RefusesAliasBombsAndHugeFiles) {
  std::string lists = "a0: &a0 [1, 1]\n", maps = "a0: &a0 {x: 1}\n";
  for (int i = 1; i < 25; ++i) {
    lists += fmt::format("a{0}: &a{0} [*a{1}, *a{1}, *a{1}]\n", i, i - 1);
    maps += fmt::format("a{0}: &a{0} {{x: *a{1}, y: *a{1}, z: *a{1}}}\n", i, i - 1);
  }
  for (const std::string& yaml :
       std::vector<std::string>{lists, maps, "a: &a {b: *a}", "a: &a [*a]", "a: &a {<<: *a}"}) {
    EXPECT_THAT(importing(yaml), is_refused_with("aliases"));
  }
  EXPECT_THAT(importing("alpha1: 1\n#" + std::string(2 << 20, 'x')), is_refused_with("limit of 1 MiB"));
}

TEST(AmclFiles, RealOnesGiveTheirFactsAndNoTuning) {
  SKIP_WITHOUT_DATA();
  const auto node = [](const char* file) { return read_amcl_node(data / "localization/params" / file); };
  const Config plain{{"motion.wheels", "differential"}};
  for (const char* file : {"nav2_params.yaml", "turtlebot3_burger.yaml", "leo_amcl_ros1.yaml"}) {
    const AmclImport import = import_amcl(node(file));
    EXPECT_EQ(config_of(import), plain) << file;
    EXPECT_EQ(import.left.size() + 1, node(file).parameters.size());
    EXPECT_THAT(import.text(), testing::Not(HasSubstr("not known")));
  }
  EXPECT_EQ(node("nav2_params.yaml").parameters.size(), 39);
  EXPECT_EQ(config_of(import_amcl(node("beluga_amcl_ros1.yaml"))), (Config{{"motion.wheels", "differential"},
                                                                           {"initial_pose", "0,2,0"},
                                                                           {"prior.position_sd", "0.5"},
                                                                           {"prior.yaw_sd", "0.2617"},
                                                                           {"bag.base_frame", "base"}}));
}

}  // namespace
}  // namespace myriad::test
