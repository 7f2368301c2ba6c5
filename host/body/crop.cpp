#include "body/crop.hpp"

#include <opencv2/imgproc.hpp>

namespace myriad::body {
namespace {

constexpr int step = 16;  // Of the coarse grid. A lens bends smoothly.

}  // namespace

std::optional<Crop> Crop::of(const Camera& camera, const Region& region) {
  constexpr double largest = 320;  // Pixels from the middle. Only a limb that all but touches the lens is cut off.
  Eigen::AlignedBox3d box;
  for (const auto& point : region.points) box.extend(point);
  const Eigen::Vector3d centre = camera.centre(), toward = box.center() - centre, ahead = toward.normalized();
  const Eigen::Matrix3d axes = camera.camera_from_world.linear();
  if (!(toward.norm() > 50 * region.metres_per_pixel() && axes.row(2).dot(ahead) > 0.05)) return std::nullopt;

  Eigen::Matrix3d turn = axes * Eigen::Quaterniond::FromTwoVectors(ahead, axes.row(2)).toRotationMatrix();
  const double focal = toward.norm() / region.metres_per_pixel();
  turn.topRows<2>() *= focal;
  Eigen::Array2d low = Eigen::Array2d::Zero(), high = low;
  for (const auto& point : region.points) {
    const Eigen::Vector3d local = turn * (point - centre);
    const double depth = std::max(local.z(), 0.1);
    low = low.min((local.head<2>().array() - focal * region.margin()) / depth).max(-largest);
    high = high.max((local.head<2>().array() + focal * region.margin()) / depth).min(largest);
  }
  turn.topRows<2>() -= low.matrix() * ahead.transpose();
  return Crop{turn, centre, focal, cv::Size(high.x() - low.x(), high.y() - low.y())};
}

Pinhole Crop::pinhole() const {
  const Eigen::Matrix3d& m = pixel_from_direction;
  return {{as_vec3(m.row(0)), as_vec3(m.row(1)), as_vec3(m.row(2))}, as_vec3(-m * centre), static_cast<float>(focal)};
}

cv::Mat Crop::sources(const Camera& camera) const {
  const Eigen::Matrix3d direction_from_pixel = pixel_from_direction.inverse();
  cv::Mat_<cv::Vec2f> grid(size.height / step + 3, size.width / step + 3);
  for (int y = 0; y < grid.rows; ++y) {
    for (int x = 0; x < grid.cols; ++x) {
      constexpr float off = -1e6F;
      const auto source =
          camera.project(centre + direction_from_pixel * Eigen::Vector3d((x - 0.5) * step, (y - 0.5) * step, 1));
      grid(y, x) = source && source->norm() < -off ? cv::Vec2f(source->x(), source->y()) : cv::Vec2f(off, off);
    }
  }
  return grid;
}

cv::Mat Crop::filled_in(const cv::Mat& coarse) const {
  cv::Mat fine;
  cv::resize(coarse, fine, {}, step, step, cv::INTER_LINEAR);
  return fine({{step, step}, size});
}

}  // namespace myriad::body
