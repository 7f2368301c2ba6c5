#pragma once
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

namespace myriad {

/// The value below which a share `q` of some values lie. There must be one.
template <class T>
double quantile(std::vector<T> values, double q) {
  const double position = q * (values.size() - 1), share = position - std::floor(position);
  const auto below = values.begin() + static_cast<std::ptrdiff_t>(position);
  std::nth_element(values.begin(), below, values.end());
  return share == 0 ? *below : std::lerp(*below, *std::min_element(below + 1, values.end()), share);
}

}  // namespace myriad
