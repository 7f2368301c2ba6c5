#pragma once
#include <algorithm>
#include <limits>

#include "report/point.hpp"

namespace myriad {

/// An upright rectangle. It starts empty, and grows to hold what it is given.
struct Region {
  static constexpr double far = std::numeric_limits<double>::infinity();
  Point low{far, far}, high{-far, -far};

  bool empty() const { return low.x > high.x || low.y > high.y; }
  double width() const { return high.x - low.x; }
  double height() const { return high.y - low.y; }
  Point centre() const { return {(low.x + high.x) / 2, (low.y + high.y) / 2}; }

  void hold(Point point) {
    if (!is_finite(point)) return;
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }

  Region grown(double margin) const { return {{low.x - margin, low.y - margin}, {high.x + margin, high.y + margin}}; }

  /// The part that lies in `bounds`, or all of `bounds` if no part does.
  Region within(const Region& bounds) const {
    const Region overlap{{std::max(low.x, bounds.low.x), std::max(low.y, bounds.low.y)},
                         {std::min(high.x, bounds.high.x), std::min(high.y, bounds.high.y)}};
    return overlap.empty() ? bounds : overlap;
  }
};

}  // namespace myriad
