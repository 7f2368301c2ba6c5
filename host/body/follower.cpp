#include "body/follower.hpp"

#include <algorithm>
#include "body/search.hpp"

namespace myriad::body {

void Follower::step(Annealer& annealer, double time, int layers, bool is_labelled) {
  const bool is_plain = layers == 1;
  track_.follow(annealer, time, layers, is_plain && steps_ > 0);
  ++track_.age;
  if (!is_plain) doubt(annealer, layers, is_labelled);
  if (rival_) weigh_rival(annealer, layers);
  ++steps_;
}

void Follower::doubt(Annealer& annealer, int layers, bool is_labelled) {
  const Anatomy& anatomy = annealer.anatomy();
  std::vector<const Anatomy::Limb*> limbs, left;
  for (const Anatomy::Limb& limb : anatomy.limbs) {
    if (limb.is_paired) limbs.push_back(&limb);
    if (limb.is_left) left.push_back(&limb);
  }
  const std::size_t turns = 2 * limbs.size() + 1, turn = steps_ % turns;
  if (turn > 0) {
    if (turn % 2 != 0) return;
    const Anatomy::Limb& limb = *limbs[(turn / 2) % limbs.size()];
    if (find_limb(annealer, track_.pose, limb)) {
      track_.velocity *= 1 - limb.fields;
    }
  } else if (!rival_ && !is_labelled) {
    const std::size_t kind = steps_ / turns % (left.size() + 1);
    Track rival = track_;
    rival.pose = kind == 0 ? turned_round(anatomy, track_.pose) : exchanged(anatomy, track_.pose, *left[kind - 1]);
    rival.velocity *= anatomy.is_position;
    const Fields sd = 0.015F * anatomy.is_position + 0.08F * anatomy.is_turn + 0.15F * anatomy.is_angle;
    rival.pose = annealer.run({rival.pose, sd, ease(anatomy, rival.pose), layers, {.margin = 15, .thinning = 2}, 2000});
    const float ratio = annealer.cost(rival.pose) / annealer.cost(track_.pose);
    // An exchange that annealing has undone is no rival.
    const Nodes ours = anatomy.nodes(track_.pose), theirs = anatomy.nodes(rival.pose);
    double apart = 0;
    for (std::size_t n = 0; n < ours.size(); ++n) apart = std::max(apart, (ours[n] - theirs[n]).norm());
    if (ratio < 1.15F && apart > 0.15 * track_.pose.size()) rival_ = {rival};
  }
}

void Follower::weigh_rival(Annealer& annealer, int layers) {
  if (rival_->track.time != track_.time) rival_->track.follow(annealer, track_.time, layers);
  rival_->track.age = track_.age;
  const float ours = annealer.cost(track_.pose), theirs = annealer.cost(rival_->track.pose);
  // People mostly go forward.
  const auto forward = [](const Track& track) {
    const Eigen::Vector3d velocity = track.velocity.segment<3>(position_field).cast<double>();
    return std::clamp(velocity.dot(track.pose.heading * Eigen::Vector3d::UnitZ()), -1.0, 1.0);
  };
  rival_->lead += (ours - theirs) / (ours + 1) + 0.04F * (forward(rival_->track) - forward(track_));
  const float decisive = 0.3F;
  if (rival_->lead > decisive) track_ = rival_->track;
  if (std::abs(rival_->lead) > decisive || ++rival_->frames > 15.0F) rival_.reset();
}

}  // namespace myriad::body
