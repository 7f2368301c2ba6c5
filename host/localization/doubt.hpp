// When to stop believing, and when to believe something else. `now` is always the robot's `experience`.
#pragma once
#include <cstdint>
#include <optional>

#include "localization/agreement.hpp"
#include "localization/odometry.hpp"
#include "myriad/status.hpp"

namespace myriad {

/// How much there has been to see, in metres or radians of travel. It grows at rest too, slowly, as people move on.
inline double experience(const Milestone& at) { return at.travelled + at.seconds / 5; }

enum class Outcome : std::uint8_t {
  open,
  confirmed,  ///< The search found the place where the belief is.
  won,        ///< The challenger is better.
  failed,     ///< It is not.
};

/// What the scans say against a belief.
class Doubt {
 public:
  void add(const Agreement& scan, double now);

  /// The best status that the scans allow.
  Status status() const;

  bool wants_search(double now) const;
  void start_search() { is_shocked_ = false; }
  /// Whether the scans fit as well again as they used to, so that a search which is still under way can be dropped.
  bool has_passed() const { return restored_scans_ >= 3; }
  void end_search(Outcome outcome, double now);

  /// Whether the robot can only be near the belief: that has fitted well for a while, nothing sudden has happened
  /// since, and it has not been contradicted for long. A far place that fits better is then a mere likeness.
  bool is_nearby() const;

 private:
  std::optional<double> recent_score_;
  double settled_score_ = 0;  ///< Over many scans that raised no doubt.
  double contradiction_ = 0;  ///< A running share of scans.
  double credit_ = 0;         ///< Experience that has borne the belief out, less that which has not.
  bool is_proven_ = false;    ///< Whether it has ever been borne out for long.
  bool is_lost_ = false, is_shocked_ = false;
  int suspect_scans_ = 0, restored_scans_ = 0;  ///< In a row.
  double last_scan_ = 0, last_suspect_ = 0, in_doubt_since_ = 0, next_search_ = 0, excused_until_ = 0;
};

/// Compares what a search found with the belief, on the scans that both see.
class Trial {
 public:
  explicit Trial(double now) : since_(now) {}

  /// `apart` is the challenger's pose in the belief's frame, and `status` is the belief's.
  Outcome add(const Agreement& belief, const Agreement& challenger, const Pose2& apart, Status status, double now);

  /// Whether the challenger may yet be the better one.
  bool is_contested() const;

 private:
  double lead() const { return challenger_.score() - belief_.score(); }

  double since_;
  int scans_ = 0, agreeing_scans_ = 0;
  Agreement belief_, challenger_;  ///< Running means.
};

}  // namespace myriad
