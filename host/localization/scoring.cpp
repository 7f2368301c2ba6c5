#include "localization/scoring.hpp"

#include <algorithm>
#include <cmath>

#include "geometry/quantile.hpp"

namespace myriad {

Scorer::Scorer(const std::vector<StampedPose>& reference) {
  for (const StampedPose& pose : reference) pairs_.push_back({pose.time, {.reference = pose.pose}});
  std::ranges::stable_sort(pairs_, {}, &Pair::time);
}

std::optional<Pose2> Scorer::add(const StampedPose& estimate) {
  const std::size_t index = estimates_++;
  if (pairs_.empty()) return std::nullopt;
  const auto gap_to = [&](const Pair& pair) { return std::abs(pair.time - estimate.time); };
  auto pair = std::ranges::partition_point(pairs_, [&](const Pair& p) { return p.time < estimate.time; });
  if (pair == pairs_.end() || (pair != pairs_.begin() && gap_to(pair[-1]) < gap_to(*pair))) --pair;
  if (gap_to(*pair) >= pair->gap) return std::nullopt;

  const Pose2 truth = pair->match.reference;
  pair->gap = gap_to(*pair);
  pair->match = {index, truth, static_cast<float>(distance(truth, estimate.pose)),
                 static_cast<float>(std::abs(wrapped(truth.yaw - estimate.pose.yaw)))};
  return truth;
}

std::vector<Match> Scorer::matches() const {
  std::vector<Match> matches;
  for (const Pair& pair : pairs_) {
    if (pair.gap < max_gap) matches.push_back(pair.match);
  }
  std::ranges::sort(matches, {}, &Match::estimate);
  return matches;
}

std::optional<Errors> Scorer::errors(std::size_t first) const {
  std::vector<float> all;
  double squares = 0, yaw_squares = 0;
  for (const Match& match : matches()) {
    if (match.estimate < first) continue;
    all.push_back(match.error);
    squares += match.error * match.error;
    yaw_squares += match.yaw_error * match.yaw_error;
  }
  if (all.empty()) return std::nullopt;
  return Errors{all.size(), quantile(all, 0.5), std::sqrt(squares / all.size()), std::ranges::max(all),
                std::sqrt(yaw_squares / all.size())};
}

}  // namespace myriad
