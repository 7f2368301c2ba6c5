#pragma once
#include <vector>

#include "myriad/status.hpp"
#include "report/page.hpp"
#include "report/plot.hpp"

namespace myriad {

/// Draws plots that share a time axis, and shade the same stretches: the `ambiguous` ones and the `lost` ones.
class Timeline {
 public:
  /// Takes each instant of the run in turn, in seconds since its start.
  void add(double time, Status status);

  /// The x of the plot's points is in seconds.
  Figure figure(Plot plot) const;

 private:
  struct Stretch {
    Status status;
    Plot::Span span;
  };

  std::vector<Stretch> stretches_;
};

}  // namespace myriad
