#pragma once
#include "body/evidence.hpp"

namespace myriad::body {

/// How fast the cost rises around a pose that fits (its Gauss-Newton matrix), along the fields where `free` is
/// positive.
Eigen::MatrixXf steepness(const Anatomy& anatomy, const Observations& seen, const Pose& pose, const Fields& free);

}  // namespace myriad::body
