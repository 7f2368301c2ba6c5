#include "body/reach.hpp"

#include <Eigen/Cholesky>

namespace myriad::body {

Pose reach(const Anatomy& anatomy, Pose start, const Nodes& targets, const Fields& free, int rounds) {
  constexpr float nudge = 2e-3F, longest_step = 0.5F;
  constexpr float damping = 3e-4F;  // Square metres a square radian: what moves no node stays as it was.
  const auto misses = [&](const Pose& pose) {
    const Nodes nodes = anatomy.nodes(pose);
    Eigen::VectorXf all = Eigen::VectorXf::Zero(3 * std::ssize(targets));
    for (int n = 0; n < std::ssize(targets); ++n) {
      if (targets[n].allFinite()) all.segment<3>(3L * n) = (targets[n] - nodes[n]).cast<float>();
    }
    return all;
  };

  Pose pose = std::move(start);
  for (int round = 0; round < rounds; ++round) {
    const Eigen::VectorXf miss = misses(pose);
    Eigen::MatrixXf slopes = Eigen::MatrixXf::Zero(miss.size(), field_count);
    for (int d = 0; d < field_count; ++d) {
      if (free[d] == 0) continue;
      Pose nudged = pose;
      nudged.fields[d] += nudge;
      slopes.col(d) = (miss - misses(nudged)) / nudge;
      const bool wants_more = slopes.col(d).dot(miss) > 0;
      if (wants_more ? pose.fields[d] >= anatomy.high[d] : pose.fields[d] <= anatomy.low[d]) slopes.col(d).setZero();
    }
    Eigen::MatrixXf normal = damping * Eigen::MatrixXf::Identity(field_count, field_count);
    normal.selfadjointView<Eigen::Lower>().rankUpdate(slopes.transpose());
    const Eigen::VectorXf solution = normal.llt().solve(slopes.transpose() * miss);
    const Fields step = solution;
    pose.fields += step * std::min(1.0F, longest_step / step.abs().maxCoeff());
    pose.fields = pose.fields.max(anatomy.low).min(anatomy.high);
    pose = pose.settled();
  }
  return pose;
}

}  // namespace myriad::body
