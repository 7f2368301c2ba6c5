#include "body/anatomy.hpp"

#include <random>
#include <regex>

#include "body/reach.hpp"
#include "body/smoothing.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using namespace body;

Pose random_pose(const Anatomy& anatomy, std::mt19937& random) {
  const auto between = [&](float low, float high) { return std::uniform_real_distribution(low, high)(random); };
  Pose pose = anatomy.at_rest();
  for (int d = 0; d < field_count; ++d)
    pose.fields[d] = between(std::max(anatomy.low[d], -2.0F), std::min(anatomy.high[d], 2.0F));
  return pose.settled();
}

Eigen::Vector3d joint(const Anatomy& anatomy, const Pose& pose, std::string_view name) {
  return anatomy.nodes(pose)[Animation{anatomy.bones(pose), {}}.find(name).value()];
}

TEST(Anatomy, TheKernelPlacesJointsAsEigenDoes) {
  const Anatomy anatomy(default_skeleton());
  EXPECT_EQ(anatomy.is_posing().sum(), 40);
  std::mt19937 random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const Pose pose = random_pose(anatomy, random);
    const auto frames = Animation{anatomy.bones(pose), {}}.place(anatomy.posture(pose));
    const Nodes nodes = anatomy.nodes(pose);
    for (std::size_t j = 0; j < frames.size(); ++j) EXPECT_LT((frames[j].translation() - nodes[j]).norm(), 1e-5);
  }
}

TEST(Anatomy, AtRestItStandsWithArmsDownAndItsSidesAlike) {
  const Anatomy anatomy(default_skeleton());
  const Pose rest = anatomy.at_rest();
  const Nodes nodes = anatomy.nodes(rest);
  for (std::size_t n = 0; n < nodes.size(); ++n) {
    EXPECT_LT((nodes[n].cwiseProduct(Eigen::Vector3d(-1, 1, 1)) - nodes[anatomy.mirror_node[n]]).norm(), 1e-6);
  }
  const Eigen::Vector3d arm = joint(anatomy, rest, "left_wrist") - joint(anatomy, rest, "left_shoulder");
  EXPECT_LT((arm - Eigen::Vector3d(0, -0.54, 0)).norm(), 1e-5);
  EXPECT_GT(joint(anatomy, rest, "left_hip").x(), 0);
}

TEST(Anatomy, ALimitIsTheAngleThatTheJointReaches) {
  const Anatomy anatomy(default_skeleton());
  Pose pose = anatomy.at_rest();
  const int knee = anatomy.rig.joints[Animation{anatomy.bones(pose), {}}.find("right_knee").value()].angle[0];
  pose.fields[knee] = anatomy.high[knee];
  const Eigen::Vector3d shin = joint(anatomy, pose, "right_ankle") - joint(anatomy, pose, "right_knee");
  EXPECT_NEAR(std::atan2(-shin.z(), -shin.y()) * 180 / pi, 155, 1e-3);
}

TEST(Anatomy, ClearanceIsTheLeastDistanceBetweenCapsules) {
  const Anatomy anatomy(default_skeleton());
  std::mt19937 random(2);
  const Pose pose = random_pose(anatomy, random);
  Figure<float> figure = anatomy.figure(pose);
  for (auto& radii : figure.radii) radii[0] = radii[1] = 0.05F;
  const Nodes nodes = anatomy.nodes(pose);
  const auto point = [&](int c, double t) -> Eigen::Vector3d {
    return (1 - t) * nodes[anatomy.rig.capsules[c].end[0]] + t * nodes[anatomy.rig.capsules[c].end[1]];
  };
  for (std::size_t i = 0; i < anatomy.contacts.size(); i += 12) {
    const Contact contact = anatomy.contacts[i];
    double least = HUGE_VAL;
    for (int s = 0; s <= 16; ++s) {
      for (int t = 0; t <= 16; ++t)
        least = std::min(least, (point(contact.first, s / 16.0) - point(contact.second, t / 16.0)).norm());
    }
    EXPECT_NEAR(clearance(anatomy.rig, figure, contact.first, contact.second), least - 0.1, 0.01);
  }
}

TEST(Anatomy, InverseKinematicsFindsANearbyPose) {
  const Anatomy anatomy(default_skeleton());
  std::mt19937 random(3);
  const Pose goal = random_pose(anatomy, random);
  const Pose start = Pose{goal.fields + 0.15F * anatomy.is_posing(), goal.heading}.settled();
  const Nodes wanted = anatomy.nodes(goal),
              found = anatomy.nodes(reach(anatomy, start, wanted, anatomy.is_posing(), 8));
  for (std::size_t n = 0; n < wanted.size(); ++n) EXPECT_LT((found[n] - wanted[n]).norm(), 0.003);
}

TEST(Smoothing, KeepsAFreeFallAndBridgesALoss) {
  const Anatomy anatomy(default_skeleton());
  const auto height_at = [](double time) { return 3 * time - 4.9 * time * time; };
  std::vector<Frame> frames;
  for (int i = 0; i < 24; ++i) {
    Frame& frame =
        frames.emplace_back(Frame{i / 60.0, i == 20 ? Status::lost : Status::tracking, anatomy.at_rest(), {}});
    frame.pose.fields[1] = i == 20 ? 99 : height_at(frame.time) + (i % 2 ? 0.003 : -0.003);
  }
  const BodyMotion motion = smoothed(anatomy, frames, anatomy.at_rest());
  for (int i = 3; i < 22; ++i)
    EXPECT_NEAR(motion.animation.frames[i].root.y(), height_at(i / 60.0), i < 15 ? 5e-4 : 3e-3);
}

TEST(Skeleton, AFileIsMirroredAndItsFaultsAreNamed) {
  const Scratch scratch;
  const auto read = [&](const std::string& arm) {
    return read_skeleton(
        scratch.write("body.json", R"({"height": 0.3, "joints": [{"name": "root"}, )" + arm +
                                       R"(], "capsules": [{"ends": ["root", "left_arm"], "radii": [0.1, 0.1]}]})"));
  };
  const Skeleton skeleton = read(R"({"name": "left_arm", "parent": "root", "offset": [0.2, 0.1, 0], "z": [0, 90]})");
  ASSERT_EQ(skeleton.joints.size(), 3);
  EXPECT_EQ(skeleton.joints[2].name, "right_arm");
  EXPECT_EQ(skeleton.joints[2].offset, Eigen::Vector3d(-0.2, 0.1, 0));
  EXPECT_NEAR(skeleton.joints[2].axes[2].value().low, -pi / 2, 1e-6);
  EXPECT_EQ(skeleton.capsules.at(1).ends[1], 2);

  EXPECT_THAT([&] { read(R"({"name": "left_arm", "parent": "hand"})"); },
              is_refused_with("body.json", "entry 2", "hand"));
  EXPECT_THAT([&] { read(R"({"name": "left_arm", "parent": "root", "ofset": 1})"); }, is_refused_with("ofset"));
  EXPECT_THAT([&] { read(R"({"name": "left_arm", "parent": "root", "x": [9, 1]})"); }, is_refused_with("least"));
  EXPECT_THAT([&] { read(R"({"name": "left_arm", "parent": "root", "offset": [300, 0, 0]})"); },
              is_refused_with("metres"));
}

TEST(Skeleton, SlipsInAnEditedDefaultAreRefused) {
  const Scratch scratch;
  const std::string adult = read_file(MYRIAD_SKELETONS "/adult.json");
  for (const auto& [from, to, cause] : {std::tuple("left_", "Left_", "small letters"),
                                        {"1.75", "1.2", "span 1.7"},
                                        {"1.75", "\"tall\"", "\"height\" needs a number"},
                                        {"\\[0.09, 0, 0", "[-0.09, 0, 0", "left toward +x"},
                                        {"\"pelvis\"\\}", "\"pelvis\", \"offset\": [0, 1, 0]}", "offset"}}) {
    const auto file = scratch.write("body.json", std::regex_replace(adult, std::regex(from), to));
    EXPECT_THAT([&] { read_skeleton(file); }, is_refused_with(cause));
  }
}

}  // namespace
}  // namespace myriad::test
