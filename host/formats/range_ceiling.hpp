#pragma once
#include <algorithm>
#include <array>
#include <cstddef>

#include "myriad/scan.hpp"

namespace myriad {

/// Finds where a scanner's distances end, since logs seldom declare the value that stands for "no return".
/// That value is the largest that a scanner sends. So the largest readings that several scans have shown are not
/// trusted; where they are real, only the very farthest beams of a log are lost.
class RangeCeiling {
 public:
  /// `scan.range_max` is what the log declares.
  void observe(const Scan& scan) {
    Largest<wild + witnesses> longest;
    for (const float range : scan.ranges) {
      if (range < absurd_ratio * scan.range_max) longest.add(range);
    }
    if (longest[0] >= shortest_scanner) peaks_.add(longest[0]);
    reaches_.add(longest[wild]);
    for (std::size_t i = 0; i <= wild; ++i) {
      if (longest[i] == longest[i + witnesses - 1]) plateau_ = std::max(plateau_, longest[i]);
    }
  }

  /// The range from which readings are not distances.
  float range_max(float declared) const {
    const float limit = peaks_.least() > 0 ? std::min(declared, (1 - margin) * peaks_.least()) : declared;
    // A value that many beams of a scan repeat exactly, and that no scans really pass, is no return even if it is
    // short, or if wild readings have raised the peaks.
    return plateau_ > 0 && plateau_ >= reaches_.least() ? std::min(limit, plateau_) : limit;
  }

 private:
  static constexpr std::size_t witnesses = 5;   ///< Fewer scans with a wild reading cannot raise the ceiling.
  static constexpr std::size_t wild = 2;        ///< The readings of one scan that may be nonsense.
  static constexpr float absurd_ratio = 2;      ///< Readings so far past the declared range never count.
  static constexpr float margin = 0.03f;        ///< One scanner may send both 81.83 and 81.91, or 50 to 51.2.
  static constexpr float shortest_scanner = 3;  ///< In metres. Anything nearer is as a rule a wall.

  /// The largest N positive values so far, falling, and then zeros.
  template <std::size_t N>
  struct Largest : std::array<float, N> {
    Largest() : std::array<float, N>{} {}

    void add(float value) {
      if (value <= this->back()) return;
      for (float& kept : *this) {
        if (value > kept) std::swap(value, kept);
      }
    }

    float least() const {
      const auto last = std::find_if(this->rbegin(), this->rend(), [](float value) { return value > 0; });
      return last == this->rend() ? 0 : *last;
    }
  };

  Largest<witnesses> peaks_;    ///< Of each scan's longest reading.
  Largest<witnesses> reaches_;  ///< Of each scan's longest but for the wild ones.
  float plateau_ = 0;           ///< The largest value that `witnesses` beams of one scan had at its top.
};

}  // namespace myriad
