#include "body/follower.hpp"

#include <algorithm>
#include "body/search.hpp"

namespace myriad::body {

void Follower::step(Annealer& annealer, double time, int layers, bool is_labelled) {
  const bool is_plain = layers == 1;
  track_.follow(annealer, time, layers, is_plain && steps_ > 0);
  ++track_.age;
  if (!is_plain && steps_ % 2 == 0) doubt(annealer, is_labelled);
  if (rival_) weigh_rival(annealer, layers);
  ++steps_;
}

void Follower::doubt(Annealer& annealer, bool is_labelled) {
  const Anatomy& anatomy = annealer.anatomy();
  std::vector<const Anatomy::Limb*> paired, left;
  for (const Anatomy::Limb& limb : anatomy.limbs) {
    if (limb.is_paired) paired.push_back(&limb);
    if (limb.is_left) left.push_back(&limb);
  }
  const std::size_t turns = paired.size() + 1, turn = steps_ / 2 % turns, kind = steps_ / 2 / turns % (left.size() + 1);
  if (turn > 0) {
    if (find_limb(annealer, track_.pose, *paired[turn - 1])) track_.velocity *= 1 - paired[turn - 1]->fields;
  } else if (!rival_ && !is_labelled) {
    consider(annealer,
             kind == 0 ? turned_round(anatomy, track_.pose) : exchanged(anatomy, track_.pose, *left[kind - 1]));
  }
}

void Follower::consider(Annealer& annealer, Pose other) {
  const Anatomy& anatomy = annealer.anatomy();
  other = touched_up(annealer, other);

  // An exchange that annealing has undone is no rival.
  if (anatomy.furthest_move(track_.pose, other) < 0.15) return;
  if (annealer.cost(other) > 1.15F * annealer.cost(track_.pose)) return;
  rival_ = {{other, track_.time, track_.velocity * anatomy.is_position, track_.age}};
}

void Follower::weigh_rival(Annealer& annealer, int layers) {
  if (rival_->track.time != track_.time) rival_->track.follow(annealer, track_.time, layers);
  const float ours = annealer.cost(track_.pose), theirs = annealer.cost(rival_->track.pose);
  // People mostly go forward.
  const auto forward = [](const Track& track) {
    const Eigen::Vector3d velocity = track.velocity.segment<3>(position_field).cast<double>();
    return std::clamp(velocity.dot(track.pose.heading * Eigen::Vector3d::UnitZ()), -1.0, 1.0);
  };
  rival_->lead += (ours - theirs) / (ours + 1) + 0.04F * (forward(rival_->track) - forward(track_));
  constexpr float decisive = 0.3F;
  constexpr int patience = 15;
  if (rival_->lead > decisive) track_ = rival_->track;
  if (std::abs(rival_->lead) > decisive || ++rival_->frames > patience) rival_.reset();
}

}  // namespace myriad::body
