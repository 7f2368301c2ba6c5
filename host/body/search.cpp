#include "body/search.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <numeric>

#include "body/reach.hpp"
#include "body/track.hpp"

namespace myriad::body {
namespace {

constexpr int facings = 4;

struct Guess {
  Pose pose;
  float handicap = 1;  ///< Its cost counts so many times.
  float cost = 0;
};

/// Bodies at rest that stand along a silhouette's length, either way up, and upright ones with their limbs bent;
/// each facing four ways.
std::vector<Guess> guesses_for_hull(const Anatomy& anatomy, const Sighting& sighting, const Eigen::Vector3d& up) {
  Fields fields = anatomy.rest;
  fields[size_field] = std::clamp<float>(sighting.span().norm() / anatomy.skeleton.height, 0.5F, 1);
  Eigen::Vector3d axis = sighting.span().normalized();
  if (axis.dot(up) < 0) axis *= -1;
  const bool is_steep = axis.dot(up) > 0.7;
  // A hinge that bends mostly one way, as hips and knees do, is half bent.
  Fields bent = fields;
  for (int j = 0; j < anatomy.rig.joint_count; ++j) {
    const int d = anatomy.rig.joints[j].angle[0];
    const float middle = (anatomy.low[d] + anatomy.high[d]) / 2;
    if (d != 0 && std::abs(middle) > 0.5F) bent[d] = (middle > 0 ? anatomy.high[d] : anatomy.low[d]) / 2;
  }
  bent[size_field] = std::min(1.0F, 1.25F * fields[size_field]);
  // Someone who is upside down stands on their arms, which are then as far past their range's centre as they hang
  // short.
  const Fields raised = (anatomy.is_angle > 0).select(-1.4F * fields, fields);
  const std::tuple<Eigen::Vector3d, Fields, float> kinds[] = {
      {is_steep ? (axis + up).normalized() : axis, fields, 1}, {-axis, raised, is_steep ? 1.1F : 1}, {up, bent, 1}};
  std::vector<Guess> guesses;
  for (const auto& [spine, start, handicap] : kinds) {
    for (int quarter = 0; quarter < facings; ++quarter) {
      Pose pose{start, Eigen::Quaterniond::FromTwoVectors(Eigen::Vector3d::UnitY(), spine) *
                           Eigen::AngleAxisd(quarter * std::numbers::pi / 2, Eigen::Vector3d::UnitY())};
      pose.fields.segment<3>(position_field) = sighting.centre().cast<float>();
      guesses.push_back({pose, handicap});
    }
  }
  return guesses;
}

/// Of some poses, the one from which inverse kinematics comes nearest to the landmarks.
Guess guess_for_landmarks(const Anatomy& anatomy, const Sighting& sighting, std::vector<Guess> guesses,
                          const Fields& free) {
  Nodes targets(anatomy.rig.node_count, Eigen::Vector3d::Constant(NAN));
  for (std::size_t k = 0; k < landmark_names.size(); ++k) {
    if (anatomy.landmark_node[k] >= 0) targets[anatomy.landmark_node[k]] = sighting.landmarks[k];
  }
  for (Guess& guess : guesses) {
    guess.pose = reach(anatomy, guess.pose, targets, free * (1 - anatomy.is_angle), 10);
    guess.pose = reach(anatomy, guess.pose, targets, free, 15);
    const Nodes nodes = anatomy.nodes(guess.pose);
    for (std::size_t n = 0; n < nodes.size(); ++n)
      guess.cost += targets[n].allFinite() ? (targets[n] - nodes[n]).norm() : 0;
  }
  return std::ranges::min(guesses, {}, &Guess::cost);
}

Pose reach_mirrored(const Anatomy& anatomy, const Pose& pose, const Pose& start, const std::vector<int>& nodes) {
  const Nodes places = anatomy.nodes(pose);
  Nodes targets = places;
  std::fill(targets.begin() + anatomy.rig.joint_count, targets.end(), Eigen::Vector3d::Constant(NAN));
  for (const int n : nodes) {
    if (n >= anatomy.rig.joint_count) continue;
    targets[n] = places[anatomy.mirror_node[n]];
    targets[anatomy.mirror_node[n]] = places[n];
  }
  return reach(anatomy, start, targets, anatomy.is_posing(), 10);
}

Pose like_its_twin(const Anatomy& anatomy, Pose pose, const Anatomy::Limb& limb) {
  for (int j = 0; j < anatomy.rig.joint_count; ++j) {
    for (int axis = 0; axis < 3; ++axis) {
      const int own = anatomy.rig.joints[j].angle[axis], twin = anatomy.mirror_node[j];
      if (limb.fields[own] == 0 || twin >= anatomy.rig.joint_count || anatomy.rig.joints[twin].angle[axis] == 0)
        continue;
      pose.fields[own] = (axis == 0 ? 1 : -1) * pose.fields[anatomy.rig.joints[twin].angle[axis]];
    }
  }
  return pose;
}

Eigen::Quaterniond about_face(const Pose& pose) {
  return pose.heading * Eigen::AngleAxisd(std::numbers::pi, Eigen::Vector3d::UnitY());
}

Fields wide_spread(const Anatomy& anatomy) {
  return 0.08F * anatomy.is_position + 0.25F * anatomy.is_turn + 0.35F * anatomy.is_angle / anatomy.stiffness.max(0.8F);
}

Pose rough_fit(Annealer& annealer, const Pose& start, const Fields& sd) {
  return annealer.run(
      {start, sd, ease(annealer.anatomy(), start), 11, {.margin = 50, .use = Focus::roughly, .thinning = 6}});
}

Pose close_fit(Annealer& annealer, const Pose& start, const Fields& sd) {
  return annealer.run({start, sd, ease(annealer.anatomy(), start), 10, {.margin = 12, .thinning = 3}, 1000});
}

/// Limb by limb, and then as a whole.
Pose refined(Annealer& annealer, Pose pose, const Fields& sd) {
  for (const Anatomy::Limb& limb : annealer.anatomy().limbs) {
    if (limb.is_paired) find_limb(annealer, pose, limb);
  }
  return close_fit(annealer, pose, sd);
}

}  // namespace

Pose find_pose(Annealer& annealer, const Sighting& sighting, const Studio& studio, const std::optional<Pose>& known) {
  const Anatomy& anatomy = annealer.anatomy();
  Fields sizing = Fields::Zero();
  sizing[size_field] = !known;
  const Fields wide = wide_spread(anatomy) + 0.08F * sizing,
               shaping = wide / 2 + (known ? 0 : 0.04F) * anatomy.is_proportion;

  // Where the cameras all stand on one side, that is most likely the front.
  Eigen::Vector3d front = Eigen::Vector3d::Zero();
  for (const Camera& camera : studio.cameras)
    front += (camera.centre() - sighting.centre()).normalized() / studio.cameras.size();
  std::vector<Guess> guesses = guesses_for_hull(anatomy, sighting, studio.up);
  const auto rank = [&](std::span<Guess> some) {
    for (Guess& guess : some) {
      const double facing = front.norm() * front.dot(guess.pose.heading * Eigen::Vector3d::UnitZ());
      guess.cost = guess.handicap * (1 - 0.15 * facing) * annealer.cost(guess.pose);
    }
    std::ranges::stable_sort(some, {}, &Guess::cost);
  };
  const auto keep_best = [&] {
    rank(guesses);
    guesses.resize(1);
  };
  for (Guess& guess : guesses) guess.pose = anatomy.with_build(guess.pose, known.value_or(guess.pose));

  if (!sighting.landmarks.empty()) {
    const Pose reached = guess_for_landmarks(anatomy, sighting, guesses, anatomy.is_posing() + sizing).pose;
    return close_fit(annealer, refined(annealer, reached, shaping), shaping);
  }
  for (Guess& guess : guesses) guess.pose = rough_fit(annealer, guess.pose, wide);
  // Rough fits say little, so each kind's best goes on, and one more, unless it is far behind.
  std::vector<Guess> seconds, firsts;
  for (auto kind = guesses.begin(); kind != guesses.end(); kind += facings) {
    rank({kind, facings});
    firsts.push_back(kind[0]);
    seconds.push_back(kind[1]);
  }
  firsts.push_back(std::ranges::min(seconds, {}, &Guess::cost));
  std::erase_if(firsts, [limit = 1.35F * std::ranges::min(firsts, {}, &Guess::cost).cost](const Guess& guess) {
    return guess.cost > limit;
  });
  guesses = firsts;
  for (Guess& guess : guesses) guess.pose = refined(annealer, guess.pose, wide / 2);
  keep_best();
  // Front may be back. The same shape in space is mostly the better start, but raised arms cannot reach it.
  const Guess best = guesses[0];
  std::array<Guess, 2> reversed{best, best};
  reversed[0].pose = rough_fit(annealer, turned_round(anatomy, best.pose), wide / 2);
  reversed[1].pose = rough_fit(annealer, {best.pose.fields, about_face(best.pose)}, wide);
  rank(reversed);
  guesses.push_back(reversed[0]);
  for (Guess& guess : guesses) guess.pose = refined(annealer, close_fit(annealer, guess.pose, shaping), shaping);
  keep_best();

  // A trunk that has leant to suit a misplaced limb hides that limb's true place, which often mirrors its twin's.
  for (const Anatomy::Limb& limb : anatomy.limbs) {
    if (!limb.is_paired) continue;
    guesses.push_back(
        {close_fit(annealer, like_its_twin(anatomy, guesses[0].pose, limb), wide / 4), guesses[0].handicap});
    keep_best();
  }
  return guesses[0].pose;
}

Pose catch_up(Annealer& annealer, const Sighting& sighting, Pose known) {
  const Fields wide = wide_spread(annealer.anatomy());
  known.fields.segment<3>(position_field) = sighting.centre().cast<float>();
  return refined(annealer, rough_fit(annealer, known, wide), wide / 2);
}

bool find_limb(Annealer& annealer, Pose& pose, const Anatomy::Limb& limb) {
  const Anatomy& anatomy = annealer.anatomy();
  // Stiff joints, such as a wrist, start from rest and move little; the others range over their limits.
  const Fields loose = (anatomy.stiffness < 1).cast<float>(), range = limb.fields * (anatomy.high - anatomy.low);
  const Fields middle = (anatomy.low + anatomy.high) / 2;
  const Pose start{(limb.fields > 0).select((loose > 0).select((middle + anatomy.rest) / 2, anatomy.rest), pose.fields),
                   pose.heading};
  const Pose found = annealer.run(
      {start, range * (0.06F + 0.2F * loose), ease(anatomy, start), 8, {.margin = 100, .limb = &limb, .thinning = 2}});
  constexpr float clearly = 60;
  const bool is_better = annealer.cost(found) < annealer.cost(pose) - clearly;
  if (is_better) pose = found;
  return is_better;
}

Pose touched_up(Annealer& annealer, const Pose& pose) {
  return close_fit(annealer, pose, wide_spread(annealer.anatomy()) / 3);
}

Pose turned_round(const Anatomy& anatomy, const Pose& pose) {
  std::vector<int> all(anatomy.rig.joint_count);
  std::iota(all.begin(), all.end(), 0);
  const Pose start{(anatomy.is_angle > 0).select(anatomy.rest, pose.fields), about_face(pose)};
  Pose turned = reach_mirrored(anatomy, pose, start, all);
  turned.fields = (anatomy.is_angle * anatomy.stiffness >= 1).select(anatomy.rest, turned.fields);
  return turned;
}

Pose exchanged(const Anatomy& anatomy, const Pose& pose, const Anatomy::Limb& limb) {
  return reach_mirrored(anatomy, pose, pose, {limb.nodes.begin() + 1, limb.nodes.end()});
}

}  // namespace myriad::body
