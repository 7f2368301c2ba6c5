#include "myriad/camera.hpp"

#include <gtest/gtest.h>

#include <opencv2/calib3d.hpp>

namespace myriad::test {
namespace {

Camera wide_camera(bool fisheye) {
  Camera camera{.name = "wide", .width = 640, .height = 480, .fisheye = fisheye};
  camera.matrix << 480, 0, 330, 0, 490, 230, 0, 0, 1;
  camera.distortion = {-0.36, 0.19, -0.002, 0.003, -0.06, 0.02, 0.01, 0.003};
  if (fisheye) camera.distortion = {0.05, -0.02, 0.01, -0.003};
  camera.camera_from_world = Eigen::Translation3d(0.1, -0.2, 3) * Eigen::AngleAxisd(0.3, Eigen::Vector3d::UnitY());
  return camera;
}

TEST(Camera, ProjectsAsOpenCvDoesAndRaysLeadBack) {
  cv::RNG random(1);
  for (const bool fisheye : {false, true}) {
    const Camera camera = wide_camera(fisheye);
    const cv::Matx33d matrix(480, 0, 330, 0, 490, 230, 0, 0, 1);
    const cv::Vec3d rotation(0, 0.3, 0), translation(0.1, -0.2, 3);
    const std::vector<double> lens(camera.distortion.begin(), camera.distortion.begin() + (fisheye ? 4 : 8));
    std::vector<cv::Point3d> points(200);
    random.fill(points, cv::RNG::UNIFORM, -1.2, 1.2);
    std::vector<cv::Point2d> pixels;
    if (fisheye) {
      cv::fisheye::projectPoints(points, pixels, rotation, translation, matrix, lens);
    } else {
      cv::projectPoints(points, rotation, translation, matrix, lens, pixels);
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
      const Eigen::Vector3d point(points[i].x, points[i].y, points[i].z);
      const Eigen::Vector2d pixel(pixels[i].x, pixels[i].y);
      EXPECT_LT((camera.project(point).value() - pixel).norm(), 1e-6);
      EXPECT_LT((camera.ray(pixel) - (point - camera.centre()).normalized()).norm(), 1e-7);
    }
  }
}

TEST(Camera, DoesNotSeeBehindItselfOrPastTheFoldOfItsLens) {
  const Camera camera = wide_camera(false);
  const auto world = [&](double x, double z) { return camera.camera_from_world.inverse() * Eigen::Vector3d(x, 0, z); };
  EXPECT_TRUE(camera.project(world(0.7, 1)));
  EXPECT_FALSE(camera.project(world(0, -1)));
  EXPECT_FALSE(camera.project(world(1.7, 1)));
  EXPECT_FALSE(camera.project(world(2.2, 1)));
}

}  // namespace
}  // namespace myriad::test
