#pragma once
#include <map>

#include "bags/clock.hpp"
#include "bags/pose3.hpp"

namespace myriad {

/// What a pose rests on, from the best to the worst.
enum class Footing : std::uint8_t { measured, at_rest, none };

struct FoundPose {
  Pose3 pose;
  Footing footing = Footing::measured;
};

/// Whether no robot could get so far in that time, as when its odometry is reset.
inline bool is_leap(const Pose3& a, const Pose3& b, double seconds) { return gap(a, b) > 0.5 + 10 * std::abs(seconds); }

/// The recent poses of a link that moves.
class LinkHistory {
 public:
  /// Of two poses with one stamp, the first is kept.
  void add(const Moment& moment, const Pose3& pose) { poses_.emplace(moment, pose); }

  FoundPose at(const Moment& moment) const;

  /// Keeps what `at` needs from this moment on.
  void forget_before(const Moment& moment);

  void forget_oldest() { poses_.erase(poses_.begin()); }
  std::size_t size() const { return poses_.size(); }

 private:
  std::map<Moment, Pose3> poses_;
};

}  // namespace myriad
