#include "myriad/formats/bvh.hpp"

#include <map>
#include <numbers>
#include <random>
#include <regex>

#include "support/files.hpp"

namespace myriad::test {
namespace {

using Eigen::AngleAxisd;
using Eigen::Quaterniond;
using Eigen::Vector3d;
using std::numbers::pi;

const std::string arm_clip = R"(HIERARCHY
ROOT rig:Hips
{
  OFFSET 5 5 5
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Bip01 L Arm
  {
    OFFSET 0 2 0
    CHANNELS 3 Xrotation Zrotation Yrotation
    End Site
    {
      OFFSET 3 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: .04
10 20 30 90 90 0 0 0 0
10 20 30 0 0 0 90 90 0
)";

std::string with(const std::string& pattern, const std::string& replacement, const std::string& text = arm_clip) {
  return std::regex_replace(text, std::regex(pattern), replacement);
}

Vector3d position(const BvhClip& clip, std::size_t frame, std::string_view joint) {
  return clip.animation.place(clip.animation.frames.at(frame))
      .at(clip.animation.find(joint).value_or(-1))
      .translation();
}

class Bvh : public testing::Test {
 protected:
  BvhClip read(const std::string& text) const { return read_bvh(scratch.write("clip.bvh", text)); }

  Scratch scratch;
};

TEST_F(Bvh, RotationsMultiplyInTheListedOrder) {
  const BvhClip clip = read(arm_clip);
  EXPECT_EQ(clip.frame_time, 0.04);
  // Rz Rx takes y to z, and x to y. Rx Rz takes x to z.
  EXPECT_TRUE(position(clip, 0, "rig:Hips").isApprox(Vector3d(10, 20, 30)));
  EXPECT_TRUE(position(clip, 0, "Bip01 L Arm").isApprox(Vector3d(10, 20, 32)));
  EXPECT_TRUE(position(clip, 0, "Bip01 L Arm_end").isApprox(Vector3d(10, 23, 32)));
  EXPECT_TRUE(position(clip, 1, "Bip01 L Arm_end").isApprox(Vector3d(10, 22, 33)));
}

TEST_F(Bvh, ReadsTheSameHoweverItWasSaved) {
  for (const std::string& text :
       {with("\n", "\r\n"), with("\n", "\r"), with("\n", "\n\n"), with(" +", "\t"), with("\n *\\{", " {"),
        with(": ", ":"), with("rotation", "ROTATION"), with("OFFSET", "offset"), with("\n$", ""),
        "\xEF\xBB\xBF" + arm_clip, "Take 7\n" + arm_clip}) {
    EXPECT_TRUE(position(read(text), 1, "Bip01 L Arm_end").isApprox(Vector3d(10, 22, 33))) << text;
  }
}

TEST_F(Bvh, PositionChannelsMoveTheHipsAndGiveALimbItsMeanLength) {
  const BvhClip clip = read(R"(HIERARCHY
ROOT Reference
{ OFFSET 0 0 0 CHANNELS 1 Yrotation
  JOINT Hips
  { OFFSET 0 9 0 CHANNELS 3 Xposition Yposition Zposition
    JOINT Leg
    { OFFSET 0 -1 0 CHANNELS 1 Yposition }
    JOINT Spine
    { OFFSET 0 1 0 CHANNELS 0 } } }
MOTION
Frames: 2
Frame Time: 1
0 0 8 0 -3
90 0 8 7 -5
)");
  EXPECT_TRUE(position(clip, 0, "Leg").isApprox(Vector3d(0, 4, 0)));
  EXPECT_TRUE(position(clip, 1, "Spine").isApprox(Vector3d(7, 9, 0)));
}

TEST_F(Bvh, RefusesWithThePlaceAndTheCause) {
  const auto expect = [&](const std::string& text, const auto&... parts) {
    EXPECT_THAT([&] { read(text); }, is_refused_with("clip.bvh", parts...));
  };
  expect("time,x\n0,1\n", "HIERARCHY");
  expect(with("Xrotation Z", "Wrotation Z"), ":9:", "'Wrotation'");
  expect(with("OFFSET 0 2 0", "OFFSET 0 nan 0"), ":8:", "'nan'");
  expect(with("OFFSET 0 2 0", "OFFSET 0,0 2,5 0,0"), ":8:", "decimal point");
  expect(with("\\}\nMOTION", "MOTION"), "'MOTION'", "braces");
  expect(with("MOTION", "MOTION Frames: 2"), "line of MOTION");
  expect(with("MOTION", "ROOT Other"), "second ROOT");
  expect(with("Frames: 2", "Frames: 0"), ":17:", "0 frames");
  expect(with("Frames: 2", "Frames: 1"), ":20:", "more frames");
  expect(with("Frames: 2", "Frames: 3"), "frame 3 of the 3");
  expect(with("Frames: 2", "Frames: 4000000000"), "shorter clip");
  expect(with("Time: .04", "Time: 0"), ":18:", "seconds");
  expect(with("90 90 0\n", "90 90\n"), ":20:", "8 values for 9 channels");

  std::string endless = "HIERARCHY\nROOT a\n";
  for (int i = 0; i < 3000; ++i) endless += "{ OFFSET 0 1 0 JOINT a\n";
  expect(endless, "over 2000 joints");
}

TEST_F(Bvh, AFileThatIsCutAnywhereIsRefused) {
  for (std::size_t size = 0; size + 2 < arm_clip.size(); ++size) {
    EXPECT_THROW(read(arm_clip.substr(0, size)), InputError) << size;
  }
}

TEST_F(Bvh, ReadsOtherProgramsFiles) {
  SKIP_WITHOUT_DATA();
  struct Expected {
    std::string file;
    std::size_t joints, frames;
    double rate;
  };
  for (const Expected& expected : std::vector<Expected>{{"cmu/run", 31, 149, 120},
                                                        {"exporters/mixamo_skeleton", 55, 69, 30},
                                                        {"exporters/mocapbank_crouch", 19, 455, 30},
                                                        {"exporters/fair_dab_z_up", 27, 339, 30},
                                                        {"exporters/brekel_six_channels", 49, 120, 30}}) {
    const BvhClip clip = read_bvh(data / "body/bvh" / (expected.file + ".bvh"));
    const auto is_joint = [](const Bone& bone) { return !bone.name.ends_with("_end"); };
    EXPECT_EQ(std::ranges::count_if(clip.animation.bones, is_joint), expected.joints) << expected.file;
    EXPECT_EQ(clip.animation.frames.size(), expected.frames);
    EXPECT_NEAR(1 / clip.frame_time, expected.rate, 0.01);
  }
}

/// A written file, as a reader that shares no code with ours takes it.
struct Written {
  Written(const Animation& animation, const Vector3d& up) {
    std::stringstream text;
    write_bvh(text, animation, 1.0 / 60, up);
    std::string word;
    for (std::vector<int> open{-1}; text >> word && word != "MOTION";) {
      if (word == "ROOT" || word == "JOINT" || word == "End") {
        text >> joints.emplace_back().name;
        joints.back().parent = open.back();
        open.push_back(joints.size() - 1);
      }
      if (word == "}") open.pop_back();
      if (word == "OFFSET") text >> joints.back().offset[0] >> joints.back().offset[1] >> joints.back().offset[2];
      if (word.ends_with("rotation")) joints.back().axes.push_back(word[0] - 'X');
    }
    std::size_t frames = 0;
    text >> word >> frames >> word >> word >> frame_time;
    rows.resize(frames, std::vector<double>(3 + 3 * animation.bones.size()));
    for (auto& row : rows) {
      for (double& value : row) text >> value;
    }
    EXPECT_TRUE(text && !(text >> word));
  }

  std::map<std::string, Vector3d> metres(std::size_t frame) const {
    auto value = rows[frame].begin() + 3;
    std::vector<Eigen::Isometry3d> placed;
    std::map<std::string, Vector3d> points;
    for (const Joint& joint : joints) {
      Eigen::Isometry3d pose(Eigen::Translation3d(Vector3d(rows[frame].data())));
      if (joint.parent >= 0) pose = placed[joint.parent];
      pose.translate(joint.offset);
      for (const int axis : joint.axes) pose.rotate(AngleAxisd(*value++ * pi / 180, Vector3d::Unit(axis)));
      points[joint.name] = placed.emplace_back(pose).translation() / 100;
    }
    return points;
  }

  struct Joint : Bone {
    std::vector<int> axes;
  };
  std::vector<Joint> joints;
  std::vector<std::vector<double>> rows;
  double frame_time = 0;
};

/// Not in depth-first order, as BVH is.
Animation puppet() {
  return {{{"pelvis", -1, {0, 0, 0}},
           {"neck", 0, {0, 0.5, 0}},
           {"left_hip", 0, {0.1, 0, 0}},
           {"head", 1, {0, 0.2, 0.03}},
           {"left_knee", 2, {0, -0.4, 0}}},
          {}};
}

TEST(BvhWriter, JointsMatchWithYUp) {
  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  Animation animation = puppet();
  for (int frame = 0; frame < 20; ++frame) {
    Posture& posture = animation.frames.emplace_back(Posture{{normal(random), normal(random), normal(random)}, {}});
    for (std::size_t i = 0; i < animation.bones.size(); ++i) {
      // Whole quarter turns put every order of axes into gimbal lock.
      const Quaterniond quarter(AngleAxisd(random() % 4 * pi / 2, Vector3d::Unit(random() % 3)));
      const Quaterniond any = Quaterniond{normal(random), normal(random), normal(random), normal(random)}.normalized();
      posture.rotations.push_back(frame < 5 ? any : quarter);
    }
  }
  const Written from_z(animation, Vector3d::UnitZ()), from_y(animation, Vector3d::UnitY()),
      from_minus_y(animation, -Vector3d::UnitY());
  EXPECT_NEAR(1 / from_z.frame_time, 60, 1e-5);
  ASSERT_EQ(from_z.rows.size(), animation.frames.size());
  for (std::size_t frame = 0; frame < animation.frames.size(); ++frame) {
    const auto truth = animation.place(animation.frames[frame]);
    const auto z = from_z.metres(frame), y = from_y.metres(frame), minus_y = from_minus_y.metres(frame);
    for (std::size_t i = 0; i < truth.size(); ++i) {
      const Vector3d p = truth[i].translation();
      const std::string& name = animation.bones[i].name;
      EXPECT_LT((z.at(name) - Vector3d(p.x(), p.z(), -p.y())).norm(), 1e-5);
      EXPECT_LT((y.at(name) - p).norm(), 1e-5);
      EXPECT_LT((minus_y.at(name) - Vector3d(p.x(), -p.y(), -p.z())).norm(), 1e-5);
    }
  }
}

TEST(BvhWriter, AnglesStaySmoothThroughSomersaultsCartwheelsAndPirouettes) {
  constexpr double degrees_a_frame = 6;
  for (int axis = 0; axis < 3; ++axis) {
    Animation animation = puppet();
    for (int frame = 0; frame < 100; ++frame) {
      // The tilt makes a fixed order pass near gimbal lock, where its outer angles would spin.
      const Quaterniond turn = AngleAxisd(frame * degrees_a_frame * pi / 180, Vector3d::Unit(axis)) *
                               AngleAxisd(0.03, Vector3d(0.6, 0, 0.8));
      animation.frames.push_back({Vector3d::Zero(), {animation.bones.size(), turn}});
    }
    const auto rows = Written(animation, Vector3d::UnitZ()).rows;
    for (std::size_t frame = 1; frame < rows.size(); ++frame) {
      EXPECT_THAT(rows[frame], testing::Pointwise(testing::DoubleNear(1.1 * degrees_a_frame), rows[frame - 1]));
    }
  }
}

}  // namespace
}  // namespace myriad::test
