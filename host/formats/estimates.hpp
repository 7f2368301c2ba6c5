#pragma once
#include <iosfwd>

#include "myriad/pose_estimate.hpp"

namespace myriad {

/// The first line of a localization run's estimates.csv.
void write_estimates_header(std::ostream& out);

void write_estimate(std::ostream& out, double time, const PoseEstimate& estimate, double milliseconds);

}  // namespace myriad
