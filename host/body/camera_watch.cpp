#include "body/camera_watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "body/judge.hpp"
#include "body/search.hpp"

namespace myriad::body {

void CameraWatch::add(Annealer& annealer, const Pose& pose, Observations seen, const Agreement& agreement) {
  for (std::size_t c = 0; c < records_.size(); ++c) records_[c].has_shown |= !std::isnan(agreement[c]);
  const Agreement best = ranked(agreement);
  for (std::size_t c = 0; c < records_.size() && best.size() > 2; ++c) {
    if (std::isnan(agreement[c])) continue;
    Record& record = records_[c];
    // Against the second best, so that two cameras always stay.
    const float standing = agreement[c] / best[1];
    record.standing = std::isnan(record.standing) ? standing : std::lerp(record.standing, standing, 0.3F);
    record.is_left_out = record.standing < (record.is_left_out ? 0.5F : 0.4F);
    ++record.frames;
    record.frames_left_out += record.is_left_out;
  }

  recent_.push_back({pose, std::move(seen), agreement});
  ++since_trial_;
  if (recent_.size() <= std::size_t{2} * longest_lag) return;
  try_lags(annealer);
  recent_.pop_front();
}

/// A pose splits the difference between a late camera and the rest, so each suspect is held against a pose without it.
void CameraWatch::try_lags(Annealer& annealer) {
  constexpr std::size_t most_suspects = 3;
  const Anatomy& anatomy = annealer.anatomy();
  const Frame& middle = recent_[longest_lag];
  const Agreement best = ranked(middle.agreement);
  if (best.size() < 3 || best.back() > 0.92F * best.front() || since_trial_ < 3 + trials_ * trials_ / 4) return;
  if (anatomy.furthest_move(middle.pose, recent_[longest_lag + 4].pose) < 0.08) return;  // Too slow to tell.
  ++trials_;
  since_trial_ = 0;

  for (std::size_t c = 0; c < records_.size(); ++c) {
    if (middle.seen[c].is_empty() || middle.agreement[c] > best[best.size() - most_suspects]) continue;
    Observations others = middle.seen;
    others[c] = {};
    annealer.look_at(others);
    const Pose pose = touched_up(annealer, touched_up(annealer, middle.pose));
    const Figure<float> figure = anatomy.figure(pose);
    ++records_[c].lag_trials;
    for (std::size_t k = 0; k < recent_.size(); ++k) {
      const float value = agreement(anatomy.rig, figure, recent_[k].seen[c]);
      records_[c].agreement_at_lag[k] += std::isnan(value) ? 0 : value;
    }
  }
}

float CameraWatch::Record::gain() const {
  constexpr std::size_t fewest_trials = 2;
  if (lag_trials < fewest_trials) return 0;
  const double in_step = agreement_at_lag[longest_lag] / lag_trials;
  const double gain = std::ranges::max(agreement_at_lag) / lag_trials - in_step;
  // A steady error of calibration can pass for a slight lag, but that leaves most of it unexplained.
  return gain > 0.06 && gain > 0.4 * (1 - in_step) ? gain : 0;
}

std::vector<std::string> CameraWatch::warnings(std::span<const Camera> cameras) const {
  std::vector<std::string> warnings;
  for (std::size_t c = 0; c < records_.size(); ++c) {
    const Record& record = records_[c];
    const int late = std::ranges::max_element(record.agreement_at_lag) - record.agreement_at_lag.begin() - longest_lag;
    // Against a pose that a late camera has dragged, the others seem a little early.
    if (record.gain() > 0 && &record == &*std::ranges::max_element(records_, {}, &Record::gain)) {
      warnings.push_back(fmt::format("camera {} runs {}{} frame{} {} the others; synchronise it", cameras[c].name,
                                     std::abs(late) == longest_lag ? "at least " : "", std::abs(late),
                                     std::abs(late) == 1 ? "" : "s", late > 0 ? "behind" : "ahead of"));
    } else if (!record.has_shown) {
      warnings.push_back(
          fmt::format("camera {} never showed the person; check its input and its calibration", cameras[c].name));
    } else if (record.frames_left_out > record.frames / 4) {
      warnings.push_back(fmt::format(
          "camera {} disagrees with the others and was left out of {} of {} frames; check that its view is not turned "
          "or blocked, that it is paired with its own calibration, and that it has not moved",
          cameras[c].name, record.frames_left_out, record.frames));
    }
  }
  return warnings;
}

}  // namespace myriad::body
