#pragma once
#include <span>
#include <vector>

namespace myriad {

/// The range and the ticks of one axis of a plot.
class Scale {
 public:
  /// Covers those of the values that it can show, and a little more.
  Scale(std::span<const double> values, bool log);

  /// Where a value lies, from 0 at the low end to 1 at the high end. NaN for one that this axis cannot show.
  double fraction(double value) const { return (linear(value) - low_) / (high_ - low_); }

  /// A handful of round values, in rising order.
  std::vector<double> ticks() const;

 private:
  double linear(double value) const;

  bool log_;
  double low_, high_;  // Logarithms, on a log axis.
};

}  // namespace myriad
