#include "body/judge.hpp"

#include <algorithm>

#include "body/drawing.hpp"

namespace myriad::body {
namespace {

/// What half of the cameras reach, and two at least.
float quorum(const Agreement& best) { return best[std::max<std::size_t>(1, (best.size() - 1) / 2)]; }

}  // namespace

float agreement(const Rig& rig, const Figure<float>& figure, const Observation& seen) {
  constexpr float tolerance = 4, mark_tolerance = 8, foreign = 30;
  const auto fit = [](float distance, float scale) {
    return 1 / (1 + square(square(std::max(distance, 0.0F) / scale)));
  };
  float sum = 0, total = 0;
  for (const Mark& mark : seen.marks) {
    const Vec2<float> at = seen.camera(figure.nodes[mark.node]).at;
    sum += mark.weight * fit(std::hypot(at.x - mark.at.x, at.y - mark.at.y), mark_tolerance);
    total += mark.weight;
  }
  if (seen.silhouette.empty()) return total > 0 ? sum / total : NAN;

  const Drawing body(rig, figure, seen.camera);
  float inside = 0, discs = 0, covered = 0, points = 1;
  body.along(~0U, 6, [&](int c, float t, float length) {
    const float outside = seen.outside(body.strokes[c].centre_at(t));
    inside += length * fit(outside + body.strokes[c].radius_at(t) / 2, tolerance);
    discs += length;
  });
  for (const OutlinePoint& point : seen.outline) {
    const float distance = body.distance_to(point.at);
    covered += point.weight * fit(distance, tolerance);
    points += point.weight * (distance < foreign);
  }
  const float of_silhouette = inside / discs * std::min(1.0F, covered / points);
  return total > 0 ? (of_silhouette + sum / total) / 2 : of_silhouette;
}

Agreement ranked(Agreement agreement) {
  std::erase_if(agreement, [](float value) { return std::isnan(value); });
  std::ranges::sort(agreement, std::greater());
  return agreement;
}

Status Judge::status_of(double time, const Observations& seen, const Agreement& agreement) {
  const float elapsed = time > last_time_ ? time - last_time_ : 0;
  last_time_ = time;
  const Agreement best = ranked(agreement);
  if (best.size() == 1 && is_held_ && best[0] > least_agreement) return Status::ambiguous;  // It cannot tell depth.

  // A detector mixes up left and right for moments. If most cameras go on doing so, it is we who have.
  const auto labelled = std::ranges::count_if(seen, &Observation::is_labelled);
  const bool is_contradicted = 2 * std::ranges::count_if(seen, &Observation::is_relabelled) > labelled;
  contradicted_since_ = is_contradicted ? std::min(contradicted_since_, time) : HUGE_VAL;

  constexpr double most_patience = 0.3;
  const double agreed_for = contradicted_since_ - found_at_;
  const bool is_refuted = time > contradicted_since_ + std::min(most_patience, 1.5 * agreed_for);
  refuted_from_ = !is_refuted ? HUGE_VAL : agreed_for < most_patience ? found_at_ : contradicted_since_;

  // After a loss, the body has to fit about as well as it used to.
  const bool fits = is_held_ ? best.size() > 1 && best[1] > 0.65F * usual_ : is_as_usual(agreement);
  is_held_ = fits && quorum(best) > least_agreement && !is_refuted;
  constexpr float learning_time = 1, forgetting_time = 20;
  usual_ = is_held_ ? std::lerp(best[1], usual_, std::exp(-elapsed / learning_time))
                    : usual_ * std::exp(-elapsed / forgetting_time);
  return is_held_ ? Status::tracking : Status::lost;
}

bool Judge::is_as_usual(const Agreement& agreement) const {
  const Agreement best = ranked(agreement);
  return best.size() > 1 && best[1] > 0.93F * usual_;
}

bool Judge::admits(double time, const Agreement& agreement) {
  const Agreement best = ranked(agreement);
  if (best.size() < 2 || quorum(best) < 0.55F) return false;
  *this = {};
  usual_ = best[1];
  found_at_ = time;
  return true;
}

bool Judge::wants_second_opinion(double time, const Observations& seen) {
  if (time < found_at_ + next_doubt_ || !is_held_) return false;
  next_doubt_ = 8 * (time - found_at_);
  return usual_ < 0.95F && std::ranges::none_of(seen, &Observation::is_labelled);
}

}  // namespace myriad::body
