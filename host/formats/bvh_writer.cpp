#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "myriad/formats/bvh.hpp"

namespace myriad {
namespace {

using std::numbers::pi;

constexpr double centimetres = 100;

/// The axes of R = R0 R1 R2.
using AxisOrder = std::array<int, 3>;

double handedness(const AxisOrder& order) { return (order[0] + 1) % 3 == order[1] ? 1 : -1; }

/// Of the angles that make up `rotation`, those nearest to `last`.
Eigen::Vector3d euler_angles(const Eigen::Matrix3d& rotation, const AxisOrder& order, const Eigen::Vector3d& last) {
  const auto [i, j, k] = order;
  const double sign = handedness(order), cosine = std::hypot(rotation(j, k), rotation(k, k));
  // In gimbal lock any first angle will do, since the third is found from what the first leaves.
  const double first = cosine < 1e-9 ? last[0] : std::atan2(-sign * rotation(j, k), rotation(k, k));
  const double second = std::atan2(sign * rotation(i, k), cosine);
  const Eigen::Matrix3d rest = Eigen::AngleAxisd(-first, Eigen::Vector3d::Unit(i)) * rotation;
  const double third = std::atan2(sign * rest(j, i), rest(j, j));

  const auto step_to = [&](const Eigen::Vector3d& angles) -> Eigen::Vector3d {
    return (angles - last).unaryExpr([](double angle) { return std::remainder(angle, 2 * pi); });
  };
  const Eigen::Vector3d step = step_to({first, second, third}), other = step_to({first + pi, pi - second, third + pi});
  return last + (step.squaredNorm() <= other.squaredNorm() ? step : other);
}

/// The least turn that takes `up` to +y. From Z up it maps (x, y, z) to (x, z, -y).
Eigen::Quaterniond to_y_up(const Eigen::Vector3d& up) {
  const Eigen::Vector3d axis = up.cross(Eigen::Vector3d::UnitY());
  const double angle = std::atan2(axis.norm(), up.y());
  return Eigen::Quaterniond(Eigen::AngleAxisd(angle, axis.isZero() ? Eigen::Vector3d::UnitX() : axis.normalized()));
}

std::string text_of(const Eigen::Vector3d& v) { return fmt::format("{:.4f} {:.4f} {:.4f}", v.x(), v.y(), v.z()); }

class BvhWriter {
 public:
  BvhWriter(std::ostream& out, const Animation& animation, const Eigen::Vector3d& up)
      : out_(out), animation_(animation), file_from_world_(to_y_up(up)) {}

  void write(double frame_time) {
    out_ << "HIERARCHY\n";
    write_joint(0, "");
    out_ << fmt::format("MOTION\nFrames: {}\nFrame Time: {:.9f}\n", animation_.frames.size(), frame_time);
    for (const Posture& posture : animation_.frames) {
      out_ << text_of(file_from_world_ * posture.root * centimetres);
      for (auto& [bone, order, angles] : columns_) {
        angles = euler_angles(rotation(posture, bone), order, angles);
        out_ << ' ' << text_of(angles * 180 / pi);
      }
      out_ << '\n';
    }
  }

 private:
  struct Column {
    int bone;
    AxisOrder order;
    Eigen::Vector3d angles = Eigen::Vector3d::Zero();
  };

  Eigen::Matrix3d rotation(const Posture& posture, int bone) const {
    return (bone == 0 ? file_from_world_ * posture.rotations[0] : posture.rotations[bone]).normalized().matrix();
  }

  /// Near gimbal lock the outer angles spin, which spoils a clip as soon as it is resampled or blended.
  AxisOrder safest_order(int bone) const {
    constexpr std::array<AxisOrder, 6> orders{{{2, 0, 1}, {2, 1, 0}, {1, 2, 0}, {0, 2, 1}, {1, 0, 2}, {0, 1, 2}}};
    constexpr double harmless_sine = 0.9;  // Of the middle angle.
    Eigen::Matrix3d sines = Eigen::Matrix3d::Constant(harmless_sine);
    for (const Posture& posture : animation_.frames) sines = sines.cwiseMax(rotation(posture, bone).cwiseAbs());
    return std::ranges::min(orders, {}, [&](const AxisOrder& order) { return sines(order[0], order[2]); });
  }

  void write_joint(int index, const std::string& indent) {
    const Bone& bone = animation_.bones[index];
    const bool is_root = index == 0;
    const AxisOrder order = safest_order(index);
    columns_.push_back({index, order});

    std::string name = bone.name;
    std::ranges::replace_if(
        name, [](unsigned char c) { return c <= ' ' || c == '{' || c == '}'; }, '_');
    const Eigen::Vector3d offset = is_root ? Eigen::Vector3d(0, 0, 0) : bone.offset * centimetres;
    out_ << fmt::format("{0}{1} {2}\n{0}{{\n{0}\tOFFSET {3}\n{0}\tCHANNELS {4}", indent, is_root ? "ROOT" : "JOINT",
                        name, text_of(offset), is_root ? "6 Xposition Yposition Zposition" : "3");
    for (const int axis : order) out_ << ' ' << "XYZ"[axis] << "rotation";
    out_ << '\n';

    const std::size_t written = columns_.size();
    for (std::size_t child = index + 1; child < animation_.bones.size(); ++child) {
      if (animation_.bones[child].parent == index) write_joint(child, indent + '\t');
    }
    if (columns_.size() == written) {
      // Importers draw a leaf from its joint to its End Site, so that is a centimetre further on.
      out_ << fmt::format("{0}\tEnd Site\n{0}\t{{\n{0}\t\tOFFSET {1}\n{0}\t}}\n", indent, text_of(offset.normalized()));
    }
    out_ << indent << "}\n";
  }

  std::ostream& out_;
  const Animation& animation_;
  Eigen::Quaterniond file_from_world_;
  std::vector<Column> columns_;  ///< In the file's order, which is depth first.
};

}  // namespace

void write_bvh(std::ostream& out, const Animation& animation, double frame_time, const Eigen::Vector3d& up) {
  BvhWriter(out, animation, up).write(frame_time);
}

}  // namespace myriad
