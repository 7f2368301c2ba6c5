#include "body/judge.hpp"

#include <algorithm>

namespace myriad::body {
namespace {

/// What half of the cameras reach, and two at least.
float quorum(const Agreement& best) { return best[std::max<std::size_t>(1, (best.size() - 1) / 2)]; }

}  // namespace

Agreement ranked(Agreement agreement) {
  std::erase_if(agreement, [](float value) { return std::isnan(value); });
  std::ranges::sort(agreement, std::greater());
  return agreement;
}

Status Judge::status_of(double time, const Observations& seen, const Agreement& agreement) {
  const Agreement best = ranked(agreement);
  if (best.empty()) return Status::lost;
  if (best.size() == 1) return best[0] > least_agreement ? Status::ambiguous : Status::lost;  // It cannot tell depth.

  // A detector mixes up left and right for moments. If most cameras go on doing so, it is we who have.
  constexpr double patience = 0.3;
  const auto labelled = std::ranges::count_if(seen, [](const Observation& one) { return !one.marks.empty(); });
  const bool is_contradicted = 2 * std::ranges::count_if(seen, &Observation::is_relabelled) > labelled;
  contradicted_since_ = is_contradicted ? std::min(contradicted_since_, time) : HUGE_VAL;

  const bool has_slipped = best[1] < 0.65F * usual_;
  if (time > last_time_) usual_ = std::lerp(best[1], usual_, std::exp(static_cast<float>(last_time_ - time)));
  last_time_ = time;
  const bool half_agree = quorum(best) > least_agreement;
  if (!half_agree || has_slipped || time >= contradicted_since_ + patience) return Status::lost;
  when_held_ = usual_;
  return Status::tracking;
}

bool Judge::is_as_usual(const Agreement& agreement) const {
  const Agreement best = ranked(agreement);
  return best.size() > 1 && best[1] > 0.93F * when_held_ && contradicted_since_ == HUGE_VAL;
}

bool Judge::admits(const Agreement& agreement) {
  const Agreement best = ranked(agreement);
  if (best.size() < 2 || quorum(best) < 0.55F) return false;
  *this = {};
  usual_ = when_held_ = best[1];
  return true;
}

}  // namespace myriad::body
