#include "body/camera_watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "body/judge.hpp"

namespace myriad::body {

void CameraWatch::add(const Anatomy& anatomy, const Pose& pose, const Observations& seen, const Agreement& agreement) {
  const Agreement best = ranked(agreement);
  for (std::size_t c = 0; c < records_.size() && best.size() > 2; ++c) {
    if (std::isnan(agreement[c])) continue;
    Record& record = records_[c];
    // Against the second best, so that two cameras always stay.
    const float standing = agreement[c] / best[1];
    record.standing = std::isnan(record.standing) ? standing : std::lerp(record.standing, standing, 0.3F);
    record.is_left_out = record.standing < (record.is_left_out ? 0.6F : 0.4F);
    ++record.frames;
    record.frames_left_out += record.is_left_out;
  }

  constexpr std::size_t trial_every = 6;
  recent_.push_back({anatomy.figure(pose), frames_++ % trial_every == 0 ? seen : Observations{}});
  if (recent_.size() <= std::size_t{2} * longest_lag) return;
  const Observations& middle = recent_[longest_lag].seen;
  for (std::size_t c = 0; c < middle.size(); ++c) {
    if (middle[c].is_empty()) continue;
    ++records_[c].lag_trials;
    for (std::size_t k = 0; k < recent_.size(); ++k) {
      records_[c].agreement_at_lag[k] += body::agreement(anatomy.rig, recent_[k].figure, middle[c]);
    }
  }
  recent_.pop_front();
}

std::vector<std::string> CameraWatch::warnings(std::span<const Camera> cameras) const {
  std::vector<std::string> warnings;
  for (std::size_t c = 0; c < records_.size(); ++c) {
    const Record& record = records_[c];
    const auto best = std::ranges::max_element(record.agreement_at_lag);
    const int late = longest_lag - (best - record.agreement_at_lag.begin());
    const double gain = *best - record.agreement_at_lag[longest_lag];
    // A steady error of calibration can pass for a slight lag.
    if (record.lag_trials >= 3 && gain > 0.08 * record.lag_trials && *best > 0.4 * record.lag_trials) {
      warnings.push_back(fmt::format("camera {} runs {} frame{} {} the others; synchronise it", cameras[c].name,
                                     std::abs(late), std::abs(late) == 1 ? "" : "s", late > 0 ? "behind" : "ahead of"));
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
