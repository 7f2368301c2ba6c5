#include "localization/doubt.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace myriad {
namespace {

constexpr int shortest_trial = 4;  // In scans.

/// A wrong pose looks so, but glass, a changed building or a dense crowd may too.
bool is_suspect(const Agreement& scan) {
  return scan.through_walls > 0.05 + 0.2 * scan.on_walls || scan.on_walls < 0.3;
}

bool is_contradicted(const Agreement& scan) {
  return scan.through_walls > 0.1 + 0.6 * scan.on_walls || scan.on_walls < 0.1;
}

void approach(double& mean, double value, double rate) { mean += rate * (value - mean); }

void approach(Agreement& mean, const Agreement& scan, double rate) {
  approach(mean.on_walls, scan.on_walls, rate);
  approach(mean.through_walls, scan.through_walls, rate);
}

}  // namespace

void Doubt::add(const Agreement& scan, double now) {
  const bool is_first = !recent_score_;
  double& recent = is_first ? recent_score_.emplace(settled_score_ = scan.score()) : *recent_score_;
  // People and furniture come into view little by little. A robot that is carried off sees all change at once.
  const bool is_shock = scan.score() < recent - 0.5;
  approach(recent, scan.score(), is_shock ? 1 : 0.3);
  is_shocked_ = is_shocked_ || (is_shock && !is_lost_);

  // Three contradicted scans in a row make it lost, and a dozen others end that.
  approach(contradiction_, is_contradicted(scan), 0.2);
  is_lost_ = contradiction_ > (is_lost_ ? 0.05 : 0.45);

  // The best place on a wrong map fits about so well. A belief that has proved itself may have met a crowd.
  const bool is_poor = !is_proven_ && scan.score() < 0.5;
  const double doubted = is_contradicted(scan) ? -1 : -0.25, seen = now - std::exchange(last_scan_, now);
  credit_ =
      is_shock || is_first ? 0 : std::clamp(credit_ + (is_suspect(scan) || is_poor ? doubted : 1) * seen, 0.0, 6.0);
  is_proven_ = is_proven_ || is_nearby();

  if (is_shock || is_contradicted(scan)) excused_until_ = 0;
  suspect_scans_ = is_shock || is_poor || (is_suspect(scan) && now >= excused_until_) ? suspect_scans_ + 1 : 0;
  restored_scans_ = suspect_scans_ == 0 && scan.score() > std::max(0.5, settled_score_ - 0.1) ? restored_scans_ + 1 : 0;
  if (suspect_scans_ == 0) return approach(settled_score_, scan.score(), 0.02);
  if (now > std::max(last_suspect_ + 3, next_search_)) in_doubt_since_ = now;
  last_suspect_ = now;
}

Status Doubt::status() const {
  if (is_lost_) return Status::lost;
  return is_shocked_ || suspect_scans_ >= (is_proven_ ? 2 : 1) || contradiction_ > 0.1 ? Status::ambiguous
                                                                                       : Status::tracking;
}

bool Doubt::wants_search(double now) const {
  return is_shocked_ || ((is_lost_ || suspect_scans_ >= 2) && now >= next_search_);
}

void Doubt::end_search(Outcome outcome, double now) {
  // The longer the doubt has lasted, the longer the wait, or a wrong map would cost a search on every scan.
  next_search_ = now + std::min((now - in_doubt_since_) / 4, 16.0);
  if (outcome != Outcome::confirmed) return;
  excused_until_ = next_search_ += 2;
  if (is_proven_) suspect_scans_ = 0;
  contradiction_ = 0;
  is_lost_ = false;
}

bool Doubt::is_nearby() const { return credit_ > 3; }

Outcome Trial::add(const Agreement& belief, const Agreement& challenger, const Pose2& apart, Status status,
                   double now) {
  const double rate = std::max(0.15, 1.0 / ++scans_), metres = distance(apart, {});
  approach(belief_, belief, rate);
  approach(challenger_, challenger, rate);
  const bool agrees = metres < 0.2 && std::abs(apart.yaw) < 0.1 && !is_contradicted(belief);
  agreeing_scans_ = agrees ? agreeing_scans_ + 1 : 0;
  if (agreeing_scans_ >= 2) return Outcome::confirmed;
  if (scans_ < shortest_trial) return Outcome::open;

  // One view can favour a wrong place. So much is asked of a challenger at first, and less as more views are seen; the
  // better the belief fits and the farther the leap, the slower.
  const bool is_far = metres >= 2;
  const double lasted = now - since_, reluctance = belief_.score() < 0.15 ? 2 : 8;
  const double patience = is_far && status != Status::lost ? reluctance : 0.5;
  const double least_lead = 0.15 + 0.55 * std::exp(-lasted / patience);
  const double least_score = 0.35 + (is_far ? 0.4 * std::exp(-lasted / 2) : 0);
  if (lead() > least_lead && challenger_.score() > least_score) return Outcome::won;
  if (is_contradicted(challenger_) && scans_ >= 2 * shortest_trial) return Outcome::failed;
  return lasted > (is_contested() ? std::clamp(4 * patience, 4.0, 10.0) : 1) ? Outcome::failed : Outcome::open;
}

bool Trial::is_contested() const { return scans_ < shortest_trial || lead() > 0.05; }

}  // namespace myriad
