#pragma once
#include <algorithm>
#include <cstddef>

namespace myriad {

/// Stamps that fall back by less than this many seconds are only out of order. By more, the clock was set back.
constexpr double max_disorder = 1;

/// Sums up a run of stamps.
struct Stamps {
  std::size_t count = 0;
  double earliest = 0, latest = 0;
  double origin = 0, last = 0;  ///< The origin is the first stamp, on the clock as it stands now.

  /// Returns whether the clock was set back.
  bool add(double time) {
    if (count++ == 0) earliest = latest = origin = last = time;
    earliest = std::min(earliest, time);
    latest = std::max(latest, time);
    const bool is_set_back = time < last - max_disorder;
    if (is_set_back) origin += time - last;
    last = time;
    return is_set_back;
  }

  double elapsed() const { return last - origin; }

  /// In hertz, or 0 if no time has passed.
  double rate() const { return elapsed() > 0 ? (count - 1) / elapsed() : 0; }
};

}  // namespace myriad
