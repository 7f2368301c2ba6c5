#pragma once
#include <cmath>

#include "body/evidence.hpp"
#include "myriad/body_motion.hpp"

namespace myriad::body {

/// The share of a camera's evidence that a body explains; NaN if there is none.
float agreement(const Rig& rig, const Figure<float>& figure, const Observation& seen);

/// A camera agrees with a body if it explains this share of its evidence.
inline constexpr float least_agreement = 0.4F;

/// The cameras that had something to go by, the best first.
Agreement ranked(Agreement agreement);

/// Tells from frame to frame whether the body is still held.
class Judge {
 public:
  Status status_of(double time, const Observations& seen, const Agreement& agreement);

  /// Since when the last call showed the body to have been wrong; else infinite.
  double refuted_from() const { return refuted_from_; }

  bool is_as_usual(const Agreement& agreement) const;

  /// Whether a body that a search found is good enough to start from. If so, the past is forgotten.
  bool admits(double time, const Agreement& agreement);

  /// True at ever longer intervals after a search, if silhouettes alone hold the body and fit only fairly.
  bool wants_second_opinion(double time, const Observations& seen);

 private:
  float usual_ = 0;  ///< The second best camera's agreement, while the body was held.
  bool is_held_ = true;
  double found_at_ = 0, next_doubt_ = 0.5;  ///< The latter counts from the former.
  double last_time_ = NAN, contradicted_since_ = HUGE_VAL, refuted_from_ = HUGE_VAL;
};

}  // namespace myriad::body
