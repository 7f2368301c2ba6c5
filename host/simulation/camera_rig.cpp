#include "simulation/camera_rig.hpp"

#include <fmt/core.h>

#include <cmath>
#include <numbers>

namespace myriad {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;
using std::numbers::pi;

constexpr double filled_share = 0.94;  ///< Of the image's width or height.

/// The bearing along which the action is longest.
double long_axis(std::span<const Vector3d> action) {
  Vector2d doubled = Vector2d::Zero();
  for (const Vector3d& p : action) doubled += Vector2d(p.x() * p.x() - p.y() * p.y(), 2 * p.x() * p.y());
  return std::atan2(doubled.y(), doubled.x()) / 2;
}

Eigen::Isometry3d looking(const Vector3d& from, const Vector3d& forward, const Vector3d& up) {
  const Vector3d right = forward.cross(up).normalized();
  Eigen::Matrix3d axes;
  axes << right, forward.cross(right), forward;
  return Eigen::Isometry3d(axes.transpose()) * Eigen::Translation3d(-from);
}

void frame_action(Camera& camera, const Vector3d& centre, const Vector3d& up, std::span<const Vector3d> action) {
  Vector3d forward = (Vector3d::UnitZ() - centre).normalized();
  Eigen::AlignedBox2d seen;
  for (int round = 0; round < 4; ++round) {
    if (round > 0) forward = camera.ray(seen.center());
    camera.camera_from_world = looking(centre, forward, up);
    seen.setEmpty();
    for (const Vector3d& point : action) {
      if (const auto pixel = camera.project(point)) seen.extend(*pixel);
    }
  }
  const Vector2d reach = seen.max().cwiseMax(-seen.min());
  const double focal = filled_share / 2 * std::min(camera.width / reach.x(), camera.height / reach.y());
  camera.matrix(0, 0) = camera.matrix(1, 1) = focal;
}

}  // namespace

std::vector<Camera> place_cameras(int count, int width, int height, double radius, std::span<const Vector3d> action,
                                  Dice& dice) {
  // Opposite cameras see the same outline, which the extra half step avoids.
  const double step = std::min(2 * pi / (count + 0.5), 0.55 * pi), first = long_axis(action) + 0.6 * step;
  std::vector<Camera> cameras;
  for (int i = 0; i < count; ++i) {
    Camera camera{.name = fmt::format("cam{:02}", i + 1), .width = width, .height = height};
    camera.distortion = {dice.uniform(-0.2, -0.08), dice.uniform(0.03, 0.06), dice.normal(5e-4), dice.normal(5e-4)};
    const double bearing = first + step * (i + dice.uniform(-0.05, 0.05)), distance = radius * dice.uniform(0.9, 1);
    const Vector3d centre(distance * std::cos(bearing), distance * std::sin(bearing), dice.uniform(1.5, 2.5));
    const Vector3d up{dice.normal(0.015), dice.normal(0.015), 1};
    frame_action(camera, centre, up, action);
    camera.matrix(0, 2) = width * dice.uniform(0.49, 0.51);
    camera.matrix(1, 2) = height * dice.uniform(0.49, 0.51);
    cameras.push_back(std::move(camera));
  }
  return cameras;
}

}  // namespace myriad
