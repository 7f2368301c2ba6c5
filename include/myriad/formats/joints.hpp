#pragma once
#include <Eigen/Core>
#include <filesystem>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "myriad/animation.hpp"
#include "myriad/status.hpp"

namespace myriad {

/// Named points over time, in metres, in the calibration's frame. A missing point is NaN.
struct JointTable {
  std::vector<std::string> names;  ///< Ours, such as `left_knee`, wherever a file's name has a counterpart.
  std::vector<double> times;       ///< From the first row.
  std::vector<std::vector<Eigen::Vector3d>> frames;
};

/// Reads a TRC, which is Y up as Pose2Sim writes it, or a CSV in the form of joints.csv.
JointTable read_joints(const std::filesystem::path& file, const Eigen::Vector3d& up);

/// A row's `frame` is its time multiplied by `fps`.
void write_joints_csv(std::ostream& out, const Animation& animation, std::span<const double> times,
                      std::span<const Status> statuses, double fps);

/// The same form for known joints, whose every row is `tracking`.
void write_joints_csv(std::ostream& out, const JointTable& table, double fps);

/// With Y up and Pose2Sim's marker names.
void write_trc(std::ostream& out, const Animation& animation, std::span<const double> times, double fps,
               const Eigen::Vector3d& up);

}  // namespace myriad
