#include "simulation/generated_clips.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace myriad {
namespace {

using Eigen::Quaterniond;
using Eigen::Vector3d;

constexpr double frame_time = 1.0 / 120;

/// The columns of a keyframe, in degrees. `lean` tips the pelvis forward, and `bend` and `nod` add to that in turn.
/// Arms, hands and thighs swing forward from hanging plumb, and feet tip their toes down from level. `spread` takes
/// the arms out to the sides, and `palms` turns the thumbs inward.
enum Column { lean, bend, nod, spread, elbows, palms, left_side, right_side = left_side + 5, columns = right_side + 5 };
enum SideColumn { arm, hand, thigh, knee, foot };

using Angles = std::array<double, columns>;

struct Keyframe {
  double time;
  Angles angles;
};

Animation adult() {
  Animation body{.bones = {{"pelvis", -1, {0, 0, 0}},
                           {"spine", 0, {0, 0.2, 0}},
                           {"neck", 1, {0, 0.35, 0}},
                           {"head", 2, {0, 0.12, 0.01}},
                           {"head_top", 3, {0, 0.155, 0}}},
                 .frames = {}};
  for (const auto& [side, out] : {std::pair("left_", 1.0), std::pair("right_", -1.0)}) {
    const auto add_chain = [&, prefix = std::string(side)](int parent, std::initializer_list<Bone> chain) {
      for (const Bone& bone : chain) {
        body.bones.push_back({prefix + bone.name, parent, bone.offset});
        parent = body.bones.size() - 1;
      }
    };
    add_chain(1, {{"shoulder", 0, {0.185 * out, 0.3, 0}},
                  {"elbow", 0, {0, -0.3, 0}},
                  {"wrist", 0, {0, -0.26, 0}},
                  {"fingers", 0, {0, -0.18, 0}}});
    add_chain(0, {{"hip", 0, {0.09 * out, 0, 0}},
                  {"knee", 0, {0, -0.43, 0}},
                  {"ankle", 0, {0, -0.42, 0}},
                  {"toes", 0, {0, -0.055, 0.17}}});
  }
  return body;
}

Quaterniond about(int axis, double degrees) {
  return Quaterniond(Eigen::AngleAxisd(degrees * std::numbers::pi / 180, Vector3d::Unit(axis)));
}

/// In the order of `adult`'s bones.
Posture posture_of(const Angles& a) {
  const Quaterniond none = Quaterniond::Identity();
  Posture posture{Vector3d::Zero(),
                  {about(0, a[lean]), about(0, a[bend]), about(0, a[nod] / 2), about(0, a[nod] / 2), none}};
  for (const auto& [first, out] : {std::pair(left_side, 1.0), std::pair(right_side, -1.0)}) {
    const auto s = std::span(a).subspan(first);
    posture.rotations.insert(posture.rotations.end(),
                             {about(0, -s[arm] - a[lean] - a[bend]) * about(2, out * a[spread]), about(0, -a[elbows]),
                              about(0, s[arm] + a[elbows] - s[hand]) * about(1, -out * a[palms]), none,
                              about(0, -s[thigh] - a[lean]) * about(2, out * 2), about(0, s[knee]),
                              about(0, s[foot] + s[thigh] - s[knee]), none});
  }
  return posture;
}

/// A cubic through the keyframes that never overshoots them: its slopes are harmonic means of the chords'.
Angles angles_at(std::span<const Keyframe> keys, double time) {
  const std::size_t k =
      std::ranges::upper_bound(keys.begin() + 1, keys.end() - 1, time, {}, &Keyframe::time) - keys.begin() - 1;
  const double span = keys[k + 1].time - keys[k].time, t = (time - keys[k].time) / span;
  Angles angles{};
  for (std::size_t c = 0; c < angles.size(); ++c) {
    const auto chord = [&](std::size_t i) {
      return (keys[i + 1].angles[c] - keys[i].angles[c]) / (keys[i + 1].time - keys[i].time);
    };
    const auto slope = [&](std::size_t i) {
      if (i == 0 || i + 1 == keys.size() || chord(i - 1) * chord(i) <= 0) return 0.0;
      return 2 / (1 / chord(i - 1) + 1 / chord(i));
    };
    angles[c] = std::lerp(keys[k].angles[c], keys[k + 1].angles[c], t * t * (3 - 2 * t)) +
                span * t * (1 - t) * ((1 - t) * slope(k) - t * slope(k + 1));
  }
  return angles;
}

/// The heels, the balls of the feet and the heels of the hands.
std::vector<Vector3d> supports(const Animation& body, const Posture& posture) {
  const std::vector<Eigen::Isometry3d> joints = body.place(posture);
  std::vector<Vector3d> points;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    if (body.bones[i].name.ends_with("wrist")) points.emplace_back(joints[i].translation() - Vector3d(0, 0.022, 0));
    if (!body.bones[i].name.ends_with("ankle")) continue;
    for (const double forward : {-0.05, 0.16}) points.push_back(joints[i] * Vector3d(0, -0.075, forward));
  }
  return points;
}

/// Keyframes give only angles. The pelvis goes wherever keeps the lowest support on the floor, without sliding. Those
/// within a few millimetres of it share the load, so that the weight passes smoothly from one to the next.
BvhClip animate(std::span<const Keyframe> keys) {
  constexpr double give = 0.004;
  Animation body = adult();
  std::vector<Vector3d> before;
  double travelled = 0;
  for (int frame = 0; frame <= std::lround(keys.back().time / frame_time); ++frame) {
    Posture posture = posture_of(angles_at(keys, frame * frame_time));
    const std::vector<Vector3d> now = supports(body, posture);
    double load = 0, height = 0, slide = 0;
    for (std::size_t i = 0; i < now.size(); ++i) {
      const double share = std::exp(-now[i].y() / give);
      load += share;
      height -= share * now[i].y();
      if (frame > 0) slide += share * (now[i].z() - before[i].z());
    }
    travelled -= slide / load;
    posture.root = {0, height / load, travelled};
    body.frames.push_back(std::move(posture));
    before = now;
  }
  return {std::move(body), frame_time};
}

}  // namespace

BvhClip handstand_clip() {
  // clang-format off
  //                       lean bend  nod spread elbows palms    arm hand thigh knee foot     arm hand thigh knee foot
  constexpr Angles stand{     0,   0,   0,  20,  10,   0,          2,  12,    2,   4,   0,      2,  12,    2,   4,   0};
  constexpr Angles reach{    -2,  -3,   0,  12,   8,  70,        160, 172,   36,  42,  10,    160, 172,   -2,   4,   0};
  constexpr Angles lunge{    25,   0,   0,   8,   5,  90,        142, 150,   42,  42,   0,    142, 150,  -35,   6,  25};
  constexpr Angles lever{    72,  12, -10,   5,   4,  90,         80, 100,   32,  42,   0,     80, 100,  -72,   6,  90};
  constexpr Angles plant{   108,  32, -30,   3,   0,  90,         15,  90,   25,  45,   0,     15,  90, -115,   5, 155};
  constexpr Angles kick{    150,  15, -35,   3,   0,  90,         -2,  90,  -35,  12,  80,     -2,  90, -172,   5, 222};
  constexpr Angles rise{    176,   2, -35,   3,   0,  90,         -2,  90, -152,   4, 200,     -2,  90, -192,   4, 242};
  constexpr Angles split{   186,  -8, -35,   3,   0,  90,          0,  90, -122,   3, 172,      0,  90, -222,  12, 280};
  constexpr Angles close{     3,   0,   0,  16,  14,  30,         50,  66,    8,  10,   0,     50,  66,    0,  36,  25};
  // clang-format on
  constexpr std::array<Keyframe, 16> keys{{{0, stand},
                                           {0.35, stand},
                                           {0.9, reach},
                                           {1.25, lunge},
                                           {1.55, lever},
                                           {1.85, plant},
                                           {2.15, kick},
                                           {2.5, rise},
                                           {2.85, split},
                                           {3.05, split},
                                           {3.5, kick},
                                           {3.8, plant},
                                           {4.15, lever},
                                           {4.5, lunge},
                                           {4.9, close},
                                           {5.25, stand}}};
  return animate(keys);
}

BvhClip stride_clip() {
  // clang-format off
  //                       lean bend  nod spread elbows palms    arm hand thigh knee foot     arm hand thigh knee foot
  constexpr Angles strike{    3,   0,   0,   7,  18,   0,        -20,  -2,   24,   4, -12,     14,  32,  -16,  14,  22};
  constexpr Angles swing{     3,   0,   0,   7,  18,   0,         -3,  15,    3,   8,   0,     -3,  15,   14,  60,  25};
  // clang-format on
  const auto mirrored = [](Angles angles) {
    std::rotate(angles.begin() + left_side, angles.begin() + right_side, angles.end());
    return angles;
  };
  const std::array<Keyframe, 5> keys{
      {{0, strike}, {0.3, swing}, {0.6, mirrored(strike)}, {0.9, mirrored(swing)}, {1.2, strike}}};
  return animate(keys);
}

}  // namespace myriad
