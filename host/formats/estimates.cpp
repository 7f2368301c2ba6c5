#include "formats/estimates.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ostream>

#include "formats/text.hpp"

namespace myriad {

void write_estimates_header(std::ostream& out) {
  out << "time,x,y,yaw,sd_x,sd_y,sd_yaw,status,particles,ess,updated,ms,cov_xy,cov_x_yaw,cov_y_yaw,fit,through_walls\n";
}

void write_estimate(std::ostream& out, double time, const PoseEstimate& estimate, double milliseconds) {
  const Pose2& pose = estimate.map_from_base;
  const auto& covariance = estimate.covariance;
  const auto sd = [&](int i) { return std::sqrt(std::max(0.0, covariance(i, i))); };
  out << fmt::format(
      "{},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{:.6f},{},{},{:.1f},{:d},{:.4f},{:.4e},{:.4e},{:.4e},{:.3f},{:.3f}\n",
      stamp_text(time), pose.x, pose.y, pose.yaw, sd(0), sd(1), sd(2), to_string(estimate.status), estimate.particles,
      estimate.ess, estimate.updated, milliseconds, covariance(0, 1), covariance(0, 2), covariance(1, 2), estimate.fit,
      estimate.through_walls);
}

}  // namespace myriad
