#pragma once
#include <algorithm>
#include <functional>
#include <vector>

#include "myriad/scan.hpp"

namespace myriad {

/// Finds where a scanner's distances end, since logs seldom declare the value that stands for "no return".
/// That value is the largest that a scanner sends. So the largest readings that several scans have shown are not
/// trusted; where they are real, only the very farthest beams of a log are lost.
class RangeCeiling {
 public:
  /// `scan.range_max` is what the log declares.
  void observe(const Scan& scan) {
    float peak = 0;
    for (const float range : scan.ranges) {
      if (range < absurd_ratio * scan.range_max) peak = std::max(peak, range);
    }
    if (peak < shortest_scanner) return;
    peaks_.insert(std::upper_bound(peaks_.begin(), peaks_.end(), peak, std::greater<>()), peak);
    if (peaks_.size() > witnesses) peaks_.pop_back();
  }

  /// The range from which readings are not distances.
  float range_max(float declared) const {
    return peaks_.empty() ? declared : std::min(declared, (1 - margin) * peaks_.back());
  }

 private:
  static constexpr std::size_t witnesses = 5;   ///< Fewer scans with a wild reading cannot raise the ceiling.
  static constexpr float absurd_ratio = 2;      ///< Nor can any number of readings so far past the declared range.
  static constexpr float margin = 0.03f;        ///< One scanner may send both 81.83 and 81.91, or 50 to 51.2.
  static constexpr float shortest_scanner = 3;  ///< In metres. Anything nearer is a wall.

  std::vector<float> peaks_;  ///< The longest reading of each of the farthest-reaching scans, falling.
};

}  // namespace myriad
