#pragma once
#include <cmath>

#include "body/evidence.hpp"
#include "myriad/body_motion.hpp"

namespace myriad::body {

/// A camera agrees with a body if it explains this share of its evidence.
inline constexpr float least_agreement = 0.4F;

/// The cameras that had something to go by, the best first.
Agreement ranked(Agreement agreement);

/// Tells from frame to frame whether the body is still held.
class Judge {
 public:
  Status status_of(double time, const Observations& seen, const Agreement& agreement);

  bool is_as_usual(const Agreement& agreement) const;

  /// Whether a body that a search found is good enough to start from. If so, the past is forgotten.
  bool admits(const Agreement& agreement);

 private:
  float usual_ = 0, when_held_ = 0;  ///< The second best camera's recent agreement; and the same before any loss.
  double last_time_ = NAN, contradicted_since_ = HUGE_VAL;
};

}  // namespace myriad::body
