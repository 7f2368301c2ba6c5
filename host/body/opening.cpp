#include "body/opening.hpp"

#include <algorithm>
#include <climits>

#include "body/search.hpp"
#include "body/track.hpp"

namespace myriad::body {

void Opening::add(const std::vector<Frame>& frames, double time, const Observations& seen) {
  constexpr std::size_t most_frames = 120;
  constexpr double seconds = 2;
  if (seen_.empty()) first_ = frames.size();
  const bool goes_on = first_ + seen_.size() == frames.size() && seen_.size() < most_frames;
  if (seen_.empty() || (goes_on && time < frames[first_].time + seconds)) seen_.push_back(seen);
}

void Opening::refit(Annealer& annealer, int layers, const Pose& build, std::vector<Frame>& frames) const {
  if (seen_.size() < 2) return;
  const Anatomy& anatomy = annealer.anatomy();
  // The build is fairly known after so many frames. A later leap is a change of mind, which holds for all before it.
  constexpr std::size_t settling = 36;
  std::size_t last = first_ + settling;
  for (std::size_t i = first_ + 1; i < first_ + seen_.size(); ++i) {
    if (anatomy.furthest_move(frames[i - 1].pose, frames[i].pose) > 0.3) last = std::max(last, i + settling / 3);
  }
  last = std::min(last, first_ + seen_.size() - 1);
  const Frame &end = frames[last], &before = frames[last - 1];
  Track track{anatomy.with_build(end.pose, build), end.time,
              anatomy.is_posing() * difference(end.pose, before.pose) / (end.time - before.time), INT_MAX};
  for (std::size_t i = last; i-- > first_;) {
    Observations seen = seen_[i - first_];
    for (Observation& one : seen) one.relabel(anatomy, track.predicted(anatomy, frames[i].time));
    annealer.look_at(seen);
    track.follow(annealer, frames[i].time, layers);
    // Smoothing has only one side to go by at the start, so the very first frames need a closer fit.
    constexpr std::size_t one_sided = 3;
    if (i < first_ + one_sided) track.pose = touched_up(annealer, track.pose);
    frames[i].pose = track.pose;
  }
}

}  // namespace myriad::body
