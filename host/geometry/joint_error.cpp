#include "geometry/joint_error.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "geometry/quantile.hpp"
#include "myriad/error.hpp"

namespace myriad {
namespace {

constexpr double lost_beyond = 0.2;

struct Mean {
  double sum = 0;
  std::size_t count = 0;

  void add(double value) { sum += value, ++count; }
  double value() const { return count > 0 ? sum / count : std::nan(""); }
};

struct ScoredJoint {
  std::size_t bone, column;
  Mean error{};
  std::optional<double> lost_since{};
};

std::vector<ScoredJoint> shared_joints(const Animation& animation, const JointTable& reference) {
  std::vector<ScoredJoint> joints;
  for (const char* part : {"shoulder", "elbow", "wrist", "hip", "knee", "ankle"}) {
    for (const char* side : {"left", "right"}) {
      const std::string name = fmt::format("{}_{}", side, part);
      const auto bone = animation.find(name);
      const std::size_t column =
          std::find(reference.names.begin(), reference.names.end(), name) - reference.names.begin();
      if (bone && column < reference.names.size()) joints.push_back({*bone, column});
    }
  }
  return joints;
}

/// The median step, which dropped frames do not change.
double frame_time(std::span<const double> times) {
  if (times.size() < 2) return 0;
  std::vector<double> steps;
  for (std::size_t i = 1; i < times.size(); ++i) steps.push_back(times[i] - times[i - 1]);
  return quantile(steps, 0.5);
}

std::optional<std::size_t> nearest_row(std::span<const double> times, double time, double reach) {
  std::size_t row = std::lower_bound(times.begin(), times.end(), time) - times.begin();
  if (row > 0 && (row == times.size() || time - times[row - 1] <= times[row] - time)) --row;
  if (row == times.size() || std::abs(times[row] - time) > reach) return std::nullopt;
  return row;
}

}  // namespace

JointErrors joint_errors(const Animation& animation, std::span<const double> times, const JointTable& reference) {
  std::vector<ScoredJoint> joints = shared_joints(animation, reference);
  if (joints.empty()) {
    throw InputError(
        "the reference and the skeleton share no shoulder, elbow, wrist, hip, knee or ankle; name them like left_knee "
        "or LKnee");
  }
  constexpr double rounding = 2e-6;  // Of times in a file.
  const double reach = frame_time(reference.times) / 2 + rounding, own_frame_time = frame_time(times);

  JointErrors errors;
  Mean overall;
  errors.frames.assign(animation.frames.size(), std::nan(""));
  for (std::size_t i = 0; i < animation.frames.size(); ++i) {
    const auto row = nearest_row(reference.times, times[i], reach);
    if (!row) continue;
    const auto placed = animation.place(animation.frames[i]);
    Mean in_frame;
    for (ScoredJoint& joint : joints) {
      const Eigen::Vector3d& truth = reference.frames[*row][joint.column];
      if (truth.hasNaN()) continue;
      const double distance = (placed[joint.bone].translation() - truth).norm();
      for (Mean* mean : {&overall, &in_frame, &joint.error}) mean->add(distance);
      if (distance <= lost_beyond) {
        joint.lost_since.reset();
        continue;
      }
      const double since = joint.lost_since.value_or(times[i]);
      joint.lost_since = since;
      errors.longest_limb_loss = std::max(errors.longest_limb_loss, times[i] - since + own_frame_time);
    }
    errors.frames[i] = in_frame.value();
  }
  if (overall.count == 0) {
    throw InputError(
        "the reference has no joint at the time of any frame; give one of the same recording, whose first row is frame "
        "0");
  }
  errors.mean = overall.value();
  for (const ScoredJoint& joint : joints) {
    if (joint.error.count > 0) errors.joints.emplace_back(reference.names[joint.column], joint.error.value());
  }
  return errors;
}

}  // namespace myriad
