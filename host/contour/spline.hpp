#pragma once
#include "myriad/contour_tracker.hpp"

namespace myriad::contour {

/// A closed, uniform, cubic B-spline. Its parameter goes once round from 0 to 1, clockwise on the screen.
class Spline {
 public:
  /// The least-squares fit to a polygon's sides, so a few corners do as well as many points.
  explicit Spline(const Outline& polygon);

  cv::Point2d at(double turn) const;
  Outline points(int count) const;

 private:
  Outline controls_;
};

struct Extent {
  cv::Point2d centre;  ///< Of the area.
  double area;

  /// Of a disc of that area.
  double radius() const { return std::sqrt(area / CV_PI); }
};
Extent extent_of(const Outline& polygon);

/// About the given centre.
Probes probes_of(const Spline& spline, cv::Point2d centre);

}  // namespace myriad::contour
