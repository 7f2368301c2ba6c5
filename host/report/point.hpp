#pragma once
#include <cmath>
#include <limits>

namespace myriad {

struct Point {
  double x = 0, y = 0;
};

inline bool is_finite(Point point) { return std::isfinite(point.x) && std::isfinite(point.y); }

inline double distance(Point a, Point b) { return std::hypot(a.x - b.x, a.y - b.y); }

/// Among the points of a line, lifts the pen.
inline constexpr Point gap{std::numeric_limits<double>::quiet_NaN(), std::numeric_limits<double>::quiet_NaN()};

}  // namespace myriad
