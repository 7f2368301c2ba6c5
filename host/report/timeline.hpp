#pragma once
#include <string>
#include <vector>

#include "myriad/status.hpp"
#include "report/page.hpp"
#include "report/plot.hpp"

namespace myriad {

/// Draws plots that share a time axis, and shade the same stretches: those in which the status was not `tracking`.
class Timeline {
 public:
  /// `doubt` is the legend's name for those stretches.
  explicit Timeline(std::string doubt) : shading_{std::move(doubt)} {}

  /// Takes each instant of the run in turn, in seconds since its start.
  void add(double time, Status status);

  /// The x of the plot's points is in seconds.
  Figure figure(Plot plot) const;

 private:
  Plot::Shading shading_;
  double end_ = 0;
  bool was_tracking_ = true;
};

}  // namespace myriad
