#include "simulation/performer.hpp"

#include <utility>

#include "simulation/flesh.hpp"
#include "simulation/generated_clips.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using Eigen::Vector3d;

const BvhClip& handstand() {
  static const BvhClip clip = handstand_clip();
  return clip;
}

/// The handstand as another program would export it.
BvhClip converted(double units_per_metre, const Eigen::Quaterniond& turn) {
  BvhClip clip = handstand();
  for (Bone& bone : clip.animation.bones) bone.offset = turn * bone.offset * units_per_metre;
  for (Posture& posture : clip.animation.frames) {
    posture.root = turn * posture.root * units_per_metre;
    for (Eigen::Quaterniond& rotation : posture.rotations) rotation = turn * rotation * turn.inverse();
  }
  return clip;
}

TEST(Limbs, AreFoundUnderEachExportersNames) {
  const std::array<std::string, 6> ours{"shoulder", "elbow", "wrist", "hip", "knee", "ankle"};
  struct Scheme {
    std::array<std::string, 2> prefixes, suffixes;
    std::array<std::string, 6> words;
  };
  const Limbs expected = find_limbs(handstand().animation);
  EXPECT_EQ(expected.arms[1][1], handstand().animation.find("right_elbow"));
  for (const Scheme& scheme : std::vector<Scheme>{
           {{"mixamorig:Left", "mixamorig:Right"}, {}, {"Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot"}},
           {{"Left", "Right"}, {}, {"UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot"}},
           {{"Bip01 L ", "Bip01 R "}, {}, {"UpperArm", "Forearm", "Hand", "Thigh", "Calf", "Foot"}},
           {{"l", "r"}, {}, {"Shldr", "ForeArm", "Hand", "Thigh", "Shin", "Foot"}},
           {{"l", "r"}, {}, {"humerus", "radius", "wrist", "femur", "tibia", "foot"}},
           {{}, {".L", ".R"}, {"upper_arm", "forearm", "hand", "thigh", "shin", "foot"}},
           {{}, {"_l", "_r"}, {"upperarm", "lowerarm", "hand", "thigh", "calf", "foot"}}}) {
    Animation animation{handstand().animation.bones, {}};
    for (int side = 0; side < 2; ++side) {
      for (std::size_t i = 0; i < ours.size(); ++i) {
        std::ranges::find(animation.bones, (side == 0 ? "left_" : "right_") + ours[i], &Bone::name)->name =
            scheme.prefixes[side] + scheme.words[i] + scheme.suffixes[side];
      }
    }
    const Limbs found = find_limbs(animation);
    EXPECT_EQ(found.arms, expected.arms) << scheme.words[0];
    EXPECT_EQ(found.legs, expected.legs) << scheme.words[3];
  }
}

TEST(Performer, RefusesAClipThatIsNoPerson) {
  const auto with_knee = [](const auto& change) {
    BvhClip clip = handstand();
    change(*std::ranges::find(clip.animation.bones, "right_knee", &Bone::name));
    return [clip] { Performer{clip}; };
  };
  EXPECT_THAT(with_knee([](Bone& knee) { knee.name = "joint12"; }), is_refused_with("right knee", "'right_knee'"));
  EXPECT_THAT(with_knee([](Bone& knee) { knee.parent = 0; }), is_refused_with("right knee", "does not hang from"));
  EXPECT_THAT(with_knee([](Bone& knee) { knee.offset.setZero(); }), is_refused_with("no length"));
}

TEST(Performer, RefusesSettingsThatDoNotSuitTheClip) {
  EXPECT_THAT([] { Performer(handstand(), {.unit = 0.01}); }, is_refused_with("0.0175 m tall", "such as 1"));
  EXPECT_THAT([] { Performer(handstand(), {.last_frame = 5000}); }, is_refused_with("5000", "0 to 630"));
  EXPECT_THAT([] { Performer(handstand(), {.first_frame = 9, .last_frame = 8}); }, is_refused_with("9 to 8"));
}

TEST(Performer, JudgesTheUnitAndTheUpAxis) {
  const Eigen::Quaterniond y_up = Eigen::Quaterniond::Identity(), z_up(std::sqrt(0.5), std::sqrt(0.5), 0, 0);
  const Animation& animation = handstand().animation;
  const Vector3d truth = animation.place(animation.frames[240])[find_limbs(animation).legs[0][2]].translation();
  for (const auto& [units, turn] : {std::pair(1.0, y_up), {100, z_up}, {1000, y_up}, {1 / 0.0254, z_up}, {7, y_up}}) {
    const Vector3d ankle = Performer(converted(units, turn)).at(2).legs[0][2].start();
    EXPECT_LT((ankle - Vector3d(truth.x(), -truth.z(), truth.y())).norm(), 1e-9) << units;
  }
}

TEST(Performer, SkipsAnAddedOpeningPoseUnlessToldNotTo) {
  BvhClip clip = handstand();
  EXPECT_EQ(Performer(clip).first_frame(), 0);
  clip.animation.frames.front() = clip.animation.frames[120];
  EXPECT_EQ(Performer(clip).first_frame(), 1);
  EXPECT_EQ(Performer(clip, {.first_frame = 0}).first_frame(), 0);
}

TEST(Performer, StandsOtherProgramsFiguresUprightAndFacingForward) {
  SKIP_WITHOUT_DATA();
  EXPECT_NEAR(Performer(read_bvh(data / "body/bvh/cmu/run.bvh")).unit(), 0.056444, 1e-6);
  for (const std::string name : {"cmu/walk", "exporters/mixamo_skeleton", "exporters/mocapbank_crouch",
                                 "exporters/fair_dab_z_up", "exporters/brekel_six_channels"}) {
    SCOPED_TRACE(name);
    const Performer performer(read_bvh(data / "body/bvh" / (name + ".bvh")));
    EXPECT_EQ(performer.first_frame(), name.starts_with("cmu") ? 1 : 0);
    const Stance stance = performer.at(0);
    EXPECT_GT(stance.head.translation().z() - stance.legs[0][2].start().z(), 1);
    EXPECT_LT(stance.head.translation().z() - stance.legs[0][2].start().z(), 1.7);
    const Vector3d front =
        (stance.legs[0][0].start() - stance.legs[1][0].start()).cross(Vector3d::UnitZ()).normalized();
    for (const Eigen::Isometry3d& part : {stance.pelvis, stance.chest, stance.head, stance.legs[0][2].frame}) {
      EXPECT_GT(part.linear().col(2).dot(front), 0.5);
    }
  }
}

TEST(Flesh, IsAnAdultsInHeightAndVolume) {
  Mesh mesh;
  add_body(mesh, Performer(handstand()).at(0), subject_outfit);
  Eigen::AlignedBox3d box;
  for (const Mesh::Vertex& vertex : mesh.vertices) box.extend(vertex.position);
  EXPECT_NEAR(box.min().z(), 0, 0.005);
  EXPECT_NEAR(box.max().z(), 1.75, 0.01);

  // By the divergence theorem. A person is about as dense as water, and 1.75 m is a healthy height for 57 to 77 kg.
  double litres = 0;
  for (const Mesh::Face& face : mesh.faces) {
    const auto corner = [&](int i) -> Vector3d { return mesh.vertices[face.corners[i]].position - box.center(); };
    litres += corner(0).dot(corner(1).cross(corner(2))) / 6 * 1000;
  }
  EXPECT_GT(litres, 57);
  EXPECT_LT(litres, 77);
}

TEST(Handstand, TurnsOverOnFlatHandsThatStayPut) {
  const Performer performer(handstand());
  const Vector3d planted = performer.at(2.2).arms[0][2].start();
  EXPECT_NEAR(planted.z(), 0.02, 0.01);
  for (const double time : {2.5, 2.8, 3.1, 3.4}) {
    const Stance stance = performer.at(time);
    EXPECT_LT((stance.arms[0][2].start() - planted).norm(), 0.005);
    EXPECT_NEAR(stance.arms[0][2].frame.linear()(2, 1), 0, 0.05);
    EXPECT_GT(stance.pelvis.translation().z(), stance.head.translation().z() + 0.5);
  }
}

TEST(Handstand, IsSmoothAndStaysAboveTheFloor) {
  constexpr double step = 1.0 / 30;
  const Performer performer(handstand());
  auto last = landmarks_of(performer.at(0)), before_last = last;
  for (int frame = 1; frame * step < performer.seconds(); ++frame) {
    const auto now = landmarks_of(performer.at(frame * step));
    for (std::size_t i = 0; i < now.size(); ++i) {
      EXPECT_GT(now[i].z(), 0) << landmark_names[i] << " " << frame;
      // A kicking foot reaches about ten times gravity.
      EXPECT_LT((now[i] - 2 * last[i] + before_last[i]).norm() / (step * step), 100)
          << landmark_names[i] << " " << frame;
    }
    before_last = std::exchange(last, now);
  }
}

}  // namespace
}  // namespace myriad::test
