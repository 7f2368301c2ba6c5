#include "body/sighting.hpp"

#include <Eigen/Eigenvalues>

namespace myriad::body {

Eigen::Vector3d Sighting::centre() const {
  Eigen::Vector3d sum = Eigen::Vector3d::Zero();
  for (const auto& point : points) sum += point;
  return sum / points.size();
}

Eigen::Vector3d Sighting::span() const {
  const Eigen::Matrix3Xd offsets = Eigen::Matrix3Xd::Map(points[0].data(), 3, std::ssize(points)).colwise() - centre();
  const Eigen::Matrix3d scatter = offsets.lazyProduct(offsets.transpose());
  const Eigen::Vector3d axis =
      Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>().computeDirect(scatter).eigenvectors().col(2);
  const Eigen::RowVectorXd along = axis.transpose().lazyProduct(offsets);
  return axis * (along.maxCoeff() - along.minCoeff());
}

double Ray::distance_to(const Eigen::Vector3d& point) const {
  return direction.dot(point - origin) > 0 ? direction.cross(point - origin).norm() : HUGE_VAL;
}

std::optional<Eigen::Vector3d> meeting_point(std::span<const Ray> rays) {
  Eigen::Matrix3d normal = Eigen::Matrix3d::Zero();
  Eigen::Vector3d right = Eigen::Vector3d::Zero();
  for (const Ray& ray : rays) {
    const Eigen::Matrix3d across = Eigen::Matrix3d::Identity() - ray.direction * ray.direction.transpose();
    normal += across;
    right += across * ray.origin;
  }
  if (!(normal.determinant() > 1e-3)) return std::nullopt;
  return normal.inverse() * right;
}

}  // namespace myriad::body
