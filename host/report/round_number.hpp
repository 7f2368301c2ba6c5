#pragma once
#include <cmath>

namespace myriad {

/// The largest of ..., 0.5, 1, 2, 5, 10, ... that is within a positive limit.
inline double round_number_below(double limit) {
  const double power = std::pow(10, std::floor(std::log10(limit)));
  return power * (limit >= 5 * power ? 5 : limit >= 2 * power ? 2 : 1);
}

}  // namespace myriad
