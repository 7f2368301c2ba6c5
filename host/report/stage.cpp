#include "report/stage.hpp"

#include <algorithm>
#include <limits>

#include "report/canvas.hpp"

namespace myriad {
namespace {

using Eigen::Vector3d;

constexpr Colour grid_colour = 0x52627c, shadow_colour = 0x111a2e, plan_colour = 0x020617, camera_colour = 0x94a3b8;

Vector3d axis_of(const Camera& camera) { return camera.camera_from_world.linear().row(2); }

Vector3d focus_of(std::span<const Camera> cameras) {
  // A weak pull to a few metres ahead of each camera settles it when they all look one way.
  constexpr double pull = 0.01, ahead = 3;
  Eigen::Matrix3d weights = Eigen::Matrix3d::Zero();
  Vector3d sum = Vector3d::Zero();
  for (const Camera& camera : cameras) {
    const Vector3d axis = axis_of(camera);
    const Eigen::Matrix3d weight = Eigen::Matrix3d::Identity() - (1 - pull) * axis * axis.transpose();
    weights += weight;
    sum += weight * (camera.centre() + ahead * axis);
  }
  return weights.inverse() * sum;
}

/// A camera with no distortion, whose image is `metres` high at the target.
Camera looking_at(const Vector3d& target, const Vector3d& from, const Vector3d& up, cv::Size size, double metres) {
  const Vector3d forward = (target - from).normalized(), right = forward.cross(up).normalized();
  const double focal = size.height * (target - from).norm() / metres;
  Camera eye{.name = "", .width = size.width, .height = size.height};
  eye.matrix << focal, 0, size.width / 2.0, 0, focal, size.height / 2.0, 0, 0, 1;
  eye.camera_from_world.linear() << right.transpose(), forward.cross(right).transpose(), forward.transpose();
  eye.camera_from_world.translate(-from);
  return eye;
}

void draw_line(cv::Mat& picture, const Camera& eye, const Vector3d& from, const Vector3d& to, Colour colour,
               int width = 1) {
  canvas::line(picture, std::array{pixel_of(eye, from), pixel_of(eye, to)}, colour, width);
}

/// Lighter toward the bottom, where the floor is.
Colour backdrop(double share_of_height) { return mix(palette::night, 0x22304a, share_of_height); }

}  // namespace

Vector3d middle_of(std::span<const Vector3d> joints) {
  Eigen::AlignedBox3d box;
  for (const Vector3d& joint : joints) box.extend(joint);
  return box.center();
}

Stage::Stage(std::vector<Camera> cameras, const Vector3d& up)
    : cameras_(std::move(cameras)),
      up_(up),
      across_(up.unitOrthogonal()),
      along_(up.cross(across_)),
      focus_(focus_of(cameras_)),
      lowest_(std::numeric_limits<double>::infinity()) {}

void Stage::stand(std::span<const Vector3d> joints) {
  for (const Vector3d& joint : joints) lowest_ = std::min(lowest_, joint.dot(up_));
}

// Most calibrations have their origin on the floor. Where the feet say otherwise, they are believed.
Vector3d Stage::on_floor(const Vector3d& point) const {
  const double level = std::isinf(lowest_) || (lowest_ > -0.3 && lowest_ < 1) ? 0 : lowest_;
  return point + (level - point.dot(up_)) * up_;
}

cv::Mat Stage::draw(cv::Size size, const Vector3d& target, double turn, const Body& body) const {
  constexpr double away = 4, above = 0.9, metres = 2.7;
  const Vector3d ahead = axis_of(cameras_.front());
  const double bearing = std::atan2(-ahead.dot(along_), -ahead.dot(across_)) + turn;
  const Vector3d from = target + away * (std::cos(bearing) * across_ + std::sin(bearing) * along_) + above * up_;
  const Camera eye = looking_at(target, from, up_, size, metres);

  cv::Mat picture(size, CV_8UC3);
  for (int row = 0; row < size.height; ++row)
    std::fill_n(picture.ptr<cv::Vec3b>(row), size.width, canvas::bgr(backdrop(1.0 * row / size.height)));
  draw_grid(picture, eye, target);
  draw_cameras(picture, eye, 0.25);

  const int width = std::max(2, size.height / 90);
  for (std::size_t i = 0; i < body.joints.size(); ++i) {
    if (const int parent = body.bones[i].parent; parent >= 0) {
      draw_line(picture, eye, on_floor(body.joints[parent]), on_floor(body.joints[i]), shadow_colour, width);
    }
  }
  draw_skeleton(picture, eye, body, width);
  return picture;
}

cv::Mat Stage::draw_plan(int side, const Body& body) const {
  std::vector<Vector3d> places{on_floor(focus_)};
  for (const Camera& camera : cameras_) places.push_back(on_floor(camera.centre()));
  if (!body.joints.empty()) places.push_back(on_floor(body.joints.front()));
  const Vector3d middle = middle_of(places);
  double reach = 1;
  for (const Vector3d& place : places) reach = std::max(reach, (place - middle).norm());
  const Camera eye = looking_at(middle, middle + 100 * reach * up_, along_, {side, side}, 2.5 * reach);

  cv::Mat picture = canvas::blank({side, side}, plan_colour);
  draw_cameras(picture, eye, 0.2 * reach);
  draw_skeleton(picture, eye, body, 1);
  return picture;
}

/// The squares near the target, which fade with their distance from it.
void Stage::draw_grid(cv::Mat& picture, const Camera& eye, const Vector3d& target) const {
  constexpr double spacing = 0.5;
  constexpr int squares = 7;
  const Vector3d under = on_floor(target);
  const Vector3d origin = under - std::remainder(under.dot(across_), spacing) * across_ -
                          std::remainder(under.dot(along_), spacing) * along_;
  for (int i = -squares; i <= squares; ++i) {
    for (int j = -squares; j <= squares; ++j) {
      const Vector3d corner = origin + spacing * (i * across_ + j * along_);
      for (const Vector3d& direction : {across_, along_}) {
        const Vector3d middle = corner + spacing / 2 * direction;
        const double strength = 1 - (middle - under).norm() / (squares * spacing);
        const double height = pixel_of(eye, middle).y / picture.rows;
        if (!(strength > 0) || std::isnan(height)) continue;
        draw_line(picture, eye, corner, corner + spacing * direction, mix(backdrop(height), grid_colour, strength));
      }
    }
  }
}

/// Each as the pyramid of its field of view, so many metres long.
void Stage::draw_cameras(cv::Mat& picture, const Camera& eye, double length) const {
  for (const Camera& camera : cameras_) {
    const Vector3d centre = camera.centre();
    // One that stands by the eye would fill the picture.
    if ((eye.camera_from_world * centre).z() < 10 * length) continue;
    const auto corner = [&](int i) -> Vector3d {
      const Vector3d pixel(i % 4 < 2 ? 0 : camera.width, (i + 1) % 4 < 2 ? 0 : camera.height, 1);
      return camera.camera_from_world.inverse() * (length * (camera.matrix.inverse() * pixel).normalized());
    };
    for (int i = 0; i < 4; ++i) {
      draw_line(picture, eye, centre, corner(i), camera_colour);
      draw_line(picture, eye, corner(i), corner(i + 1), camera_colour);
    }
  }
}

}  // namespace myriad
