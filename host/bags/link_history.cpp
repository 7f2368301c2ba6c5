#include "bags/link_history.hpp"

#include <iterator>

namespace myriad {
namespace {

// In seconds: how far a pose holds beyond the nearest one, between two, and when the robot was seen to rest.
constexpr double max_reach = 0.3, max_silence = 3, max_rest = 600;

}  // namespace

FoundPose LinkHistory::at(const Moment& moment) const {
  if (poses_.empty()) return {{}, Footing::none};
  const auto begin = poses_.lower_bound({moment.epoch}), end = poses_.lower_bound({moment.epoch + 1});
  if (begin == end) return {(begin == poses_.begin() ? begin : std::prev(begin))->second, Footing::none};

  // The two poses round the moment, or else the two nearest to it. They are one if there is no other.
  auto after = poses_.lower_bound(moment);
  if (after == begin) ++after;
  if (after == end) --after;
  const auto before = after == begin ? after : std::prev(after);
  const Pose3 &from = before->second, &to = after->second;
  const double seconds = after->first.time - before->first.time;
  const double since = moment.time - before->first.time, until = after->first.time - moment.time;
  const double to_nearest = std::min(std::abs(since), std::abs(until));
  const bool is_inside = since >= 0 && until >= 0;

  const bool is_smooth = seconds > 0 && seconds <= max_silence && !is_leap(from, to, seconds);
  const Pose3 pose = is_smooth ? between(from, to, std::clamp(since / seconds, -1.0, 2.0)) : since < until ? from : to;
  if (to_nearest <= max_reach || (is_inside && seconds <= max_silence)) return {pose, Footing::measured};
  const bool is_still = gap(from, to) <= 0.05 * std::min(seconds, 2.0);
  if (!is_still || to_nearest > max_rest) return {pose, Footing::none};
  return {pose, is_inside ? Footing::measured : Footing::at_rest};
}

void LinkHistory::forget_before(const Moment& moment) {
  while (poses_.size() > 2 && std::next(poses_.begin(), 2)->first < moment) forget_oldest();
}

}  // namespace myriad
