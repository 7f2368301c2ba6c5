#include "body/smoothing.hpp"

#include <algorithm>
#include <cmath>

#include "body/reach.hpp"

namespace myriad::body {
namespace {

void bridge_losses(std::vector<Frame>& frames) {
  const auto is_found = [](const Frame& frame) { return frame.status != Status::lost; };
  for (auto gap = frames.begin(); (gap = std::find_if_not(gap, frames.end(), is_found)) != frames.end();) {
    const auto end = std::find_if(gap, frames.end(), is_found);
    const Frame &before = gap == frames.begin() ? *end : gap[-1], &after = end == frames.end() ? before : *end;
    for (; gap != end; ++gap) {
      const float share = &before == &after ? 0 : (gap->time - before.time) / (after.time - before.time);
      gap->pose = {before.pose.fields + share * (after.pose.fields - before.pose.fields),
                   before.pose.heading.slerp(share, after.pose.heading)};
    }
  }
}

/// Where a parabola through the frames around one puts each node. Unlike a mean, it keeps the peaks of a fast motion.
Nodes smoothed_nodes(const Anatomy& anatomy, const std::vector<Frame>& frames, std::size_t at) {
  constexpr double width = 0.04;  // The sd of the weights, in seconds.
  const double now = frames[at].time;
  const auto first = std::ranges::lower_bound(frames, now - 3 * width, {}, &Frame::time);
  const auto last = std::ranges::upper_bound(frames, now + 3 * width, {}, &Frame::time);
  const auto powers = [&](const Frame& frame) {
    const double t = (frame.time - now) / width;
    return Eigen::Vector3d(1, t, t * t);
  };
  const auto weight = [&](const Frame& frame) { return std::exp(-0.5 * powers(frame)[2]); };

  Eigen::Matrix3d normal = Eigen::Vector3d(0, 1e-3, 1e-3).asDiagonal();
  for (auto frame = first; frame != last; ++frame)
    normal += weight(*frame) * powers(*frame) * powers(*frame).transpose();
  const Eigen::Vector3d value_from_sums = normal.inverse().row(0);
  Nodes sums(anatomy.rig.node_count, Eigen::Vector3d::Zero());
  for (auto frame = first; frame != last; ++frame) {
    const Nodes nodes = anatomy.nodes(frame->pose);
    const double share = weight(*frame) * value_from_sums.dot(powers(*frame));
    for (std::size_t n = 0; n < nodes.size(); ++n) sums[n] += share * nodes[n];
  }
  return sums;
}

}  // namespace

Pose mean_build(const Anatomy& anatomy, const std::vector<Frame>& frames) {
  Fields mean = anatomy.rest;
  double seen = 0;
  for (const Frame& frame : frames) {
    if (frame.status != Status::lost) mean += anatomy.is_proportion * (frame.pose.fields - mean) * 2 / (++seen + 1);
  }
  return {mean, Eigen::Quaterniond::Identity()};
}

BodyMotion smoothed(const Anatomy& anatomy, std::vector<Frame> frames, const Pose& build) {
  bridge_losses(frames);
  BodyMotion motion;
  motion.animation.bones = anatomy.bones(build);
  motion.height = anatomy.height(build);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const Frame& frame = frames[i];
    const Pose start = anatomy.with_build(frame.pose, build);
    motion.animation.frames.push_back(
        anatomy.posture(reach(anatomy, start, smoothed_nodes(anatomy, frames, i), anatomy.is_posing(), 2)));
    motion.times.push_back(frame.time);
    motion.statuses.push_back(frame.status);
    motion.agreement.push_back(frame.agreement);
  }
  return motion;
}

}  // namespace myriad::body
