#include "myriad/camera.hpp"

#include <cmath>

namespace myriad {
namespace {

/// Where the lens moves a point of the plane z = 1.
Eigen::Vector2d distorted(const Camera& camera, const Eigen::Vector2d& point) {
  const auto& k = camera.distortion;
  const double r2 = point.squaredNorm();
  if (camera.fisheye) {
    const double r = std::sqrt(r2), angle = std::atan(r), a2 = angle * angle;
    return r < 1e-9 ? point : point * (angle / r * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3])))));
  }
  const double radial = (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) / (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
  return point * (radial + 2 * (k[2] * point.y() + k[3] * point.x())) + r2 * Eigen::Vector2d(k[3], k[2]);
}

}  // namespace

std::optional<Eigen::Vector2d> Camera::project(const Eigen::Vector3d& world) const {
  const Eigen::Vector3d local = camera_from_world * world;
  if (!(local.z() > 0)) return std::nullopt;
  const Eigen::Vector2d point = local.hnormalized(), bent = distorted(*this, point);
  // Past the calibrated field, the polynomial turns round and would put far-off points back on the image.
  if (bent.dot(point) < 0 || distorted(*this, 1.01 * point).squaredNorm() < bent.squaredNorm()) return std::nullopt;
  return (matrix * bent.homogeneous()).head<2>();
}

Eigen::Vector3d Camera::ray(const Eigen::Vector2d& pixel) const {
  const Eigen::Vector2d wanted = (matrix.inverse() * pixel.homogeneous()).head<2>();
  Eigen::Vector2d point = wanted;
  // Newton's method, since the usual fixed-point iteration fails in the corners of wide lenses.
  for (int round = 0; round < 20; ++round) {
    constexpr double step = 1e-6;
    const Eigen::Vector2d bent = distorted(*this, point);
    if ((wanted - bent).squaredNorm() < 1e-18) break;
    Eigen::Matrix2d slope;
    for (int axis = 0; axis < 2; ++axis) {
      slope.col(axis) = (distorted(*this, point + step * Eigen::Vector2d::Unit(axis)) - bent) / step;
    }
    if (slope.determinant() < 1e-6) break;
    point += slope.inverse() * (wanted - bent);
  }
  return camera_from_world.linear().transpose() * point.homogeneous().normalized();
}

}  // namespace myriad
