#include "contour/spline.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace myriad::contour {
namespace {

constexpr int control_count = 32, fitted_points = 8 * control_count;

/// Calls `use(control, weight)` for the four control points that make the curve at `turn`.
void for_basis(double turn, auto use) {
  const double position = (turn - std::floor(turn)) * control_count;
  const int span = static_cast<int>(position);
  const double t = position - span, u = 1 - t;
  const std::array weights{u * u * u, 4 - 3 * t * t * (1 + u), 4 - 3 * u * u * (1 + t), t * t * t};
  for (int k = 0; k < 4; ++k) use((span + k) % control_count, weights[k] / 6);
}

std::vector<cv::Point2f> in_floats(const Outline& polygon) { return {polygon.begin(), polygon.end()}; }

Outline evenly_spaced(Outline polygon, int count) {
  if (cv::contourArea(in_floats(polygon), true) < 0) std::reverse(polygon.begin() + 1, polygon.end());
  polygon.push_back(polygon.front());
  std::vector<double> lengths{0};
  for (std::size_t i = 1; i < polygon.size(); ++i)
    lengths.push_back(lengths.back() + cv::norm(polygon[i] - polygon[i - 1]));
  Outline points;
  for (int i = 0; i < count; ++i) {
    const double length = lengths.back() * i / count;
    const std::size_t end = std::ranges::upper_bound(lengths, length) - lengths.begin(), begin = end - 1;
    const double share = (length - lengths[begin]) / (lengths[end] - lengths[begin]);
    points.push_back(polygon[begin] + share * (polygon[end] - polygon[begin]));
  }
  return points;
}

}  // namespace

Spline::Spline(const Outline& polygon) {
  const Outline points = evenly_spaced(polygon, fitted_points);
  cv::Mat1d basis(fitted_points, control_count, 0.0), controls;
  for (int i = 0; i < fitted_points; ++i)
    for_basis(1.0 * i / fitted_points, [&](int control, double weight) { basis(i, control) = weight; });
  cv::solve(basis, cv::Mat(points).reshape(1), controls, cv::DECOMP_QR);
  for (int k = 0; k < control_count; ++k) controls_.emplace_back(controls(k, 0), controls(k, 1));
}

cv::Point2d Spline::at(double turn) const {
  cv::Point2d point;
  for_basis(turn, [&](int control, double weight) { point += weight * controls_[control]; });
  return point;
}

Outline Spline::points(int count) const {
  Outline points(count);
  for (int i = 0; i < count; ++i) points[i] = at(1.0 * i / count);
  return points;
}

Extent extent_of(const Outline& polygon) {
  const cv::Moments moments = cv::moments(in_floats(polygon));
  return {cv::Point2d(moments.m10, moments.m01) / moments.m00, moments.m00};
}

Probes probes_of(const Spline& spline, cv::Point2d centre) {
  const auto vec = [](cv::Point2f point) { return Vec2<float>{point.x, point.y}; };
  Probes probes{};
  for (int n = 0; n < Probes::normals; ++n) {
    const double turn = (n + 0.5) / Probes::normals;
    probes.rim[n] = vec(spline.at(turn) - centre);
    probes.tangent[n] = vec(spline.at(turn + 1e-3) - spline.at(turn - 1e-3));
  }

  // Steps by the plastic number cover a box evenly at any count, and so the part of it that is inside.
  const std::vector<cv::Point2f> curve = in_floats(spline.points(fitted_points));
  std::array<cv::Point2f, 4> box;
  cv::minAreaRect(curve).points(box.data());
  for (int i = 1, found = 0; found < Probes::inner && i < 100'000; ++i) {
    const cv::Point2f point = box[0] + std::fmod(i * 0.7548776662, 1) * (box[1] - box[0]) +
                              std::fmod(i * 0.5698402910, 1) * (box[3] - box[0]);
    if (cv::pointPolygonTest(curve, point, false) > 0) probes.inside[found++] = vec(cv::Point2d(point) - centre);
  }
  return probes;
}

}  // namespace myriad::contour
