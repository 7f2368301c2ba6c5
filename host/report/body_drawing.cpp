#include "report/body_drawing.hpp"

#include <algorithm>
#include <numbers>
#include <opencv2/imgproc.hpp>

#include "geometry/shrink.hpp"
#include "report/canvas.hpp"

namespace myriad {
namespace {

Colour colour_of(const Bone& bone) {
  if (bone.name.ends_with("clavicle")) return body_colours::middle;  // It runs up the spine.
  if (bone.name.starts_with("left")) return body_colours::left;
  return bone.name.starts_with("right") ? body_colours::right : body_colours::middle;
}

/// A ring that faces the camera and reaches from the chin to the top of the head.
std::vector<Point> head_outline(const Camera& camera, const Eigen::Vector3d& head, const Eigen::Vector3d& top) {
  constexpr int sides = 20;
  const Eigen::Vector3d centre = head + 0.42 * (top - head), sight = (centre - camera.centre()).normalized();
  const Eigen::Vector3d radius = (top - centre).norm() * sight.unitOrthogonal();
  std::vector<Point> ring(sides + 1);
  for (int i = 0; i <= sides; ++i) {
    ring[i] = pixel_of(camera, centre + Eigen::AngleAxisd(2 * std::numbers::pi * i / sides, sight) * radius);
  }
  return ring;
}

}  // namespace

Point pixel_of(const Camera& camera, const Eigen::Vector3d& world) {
  const auto pixel = camera.project(world);
  return pixel ? Point{pixel->x() + 0.5, pixel->y() + 0.5} : gap;
}

Camera cropped(Camera camera, const cv::Rect2d& part, cv::Size size) {
  const Eigen::Affine2d new_from_old = Eigen::Translation2d(-0.5, -0.5) *
                                       Eigen::Scaling(size.width / part.width, size.height / part.height) *
                                       Eigen::Translation2d(0.5 - part.x, 0.5 - part.y);
  camera.matrix = new_from_old.matrix() * camera.matrix;
  camera.width = size.width;
  camera.height = size.height;
  return camera;
}

cv::Mat draw_view(const Camera& camera, const View& view, cv::Size size) {
  cv::Mat picture = view.image.empty() ? canvas::blank(size, palette::ink) : shrunk(view.image, size);
  if (view.image.empty() && !view.mask.empty())
    picture.setTo(canvas::bgr(palette::grey), shrunk(view.mask, size) > 127);

  const double across = 1.0 * size.width / camera.width, down = 1.0 * size.height / camera.height;
  const double radius = std::max(1.5, std::max(size.width, size.height) / 300.0);
  for (const Keypoints& person : view.people) {
    for (const Keypoint& point : person) {
      if (!(point.confidence > 0)) continue;
      canvas::dot(picture, {(point.x + 0.5) * across, (point.y + 0.5) * down}, radius, body_colours::keypoint);
    }
  }
  return picture;
}

void draw_skeleton(cv::Mat& picture, const Camera& camera, const Body& body, int width) {
  struct Stick {
    double depth;
    std::vector<Point> line;
    Colour colour;
  };
  std::vector<Stick> sticks;
  for (std::size_t i = 0; i < body.joints.size(); ++i) {
    const Bone& bone = body.bones[i];
    if (bone.parent < 0) continue;
    const Eigen::Vector3d &from = body.joints[bone.parent], &to = body.joints[i];
    const double depth = (camera.camera_from_world * ((from + to) / 2)).z();
    if (!(depth > 0)) continue;
    const bool is_head = bone.name == "head_top";
    sticks.push_back(
        {depth, is_head ? head_outline(camera, from, to) : std::vector{pixel_of(camera, from), pixel_of(camera, to)},
         colour_of(bone)});
  }
  std::ranges::sort(sticks, std::greater{}, &Stick::depth);

  // A dark edge keeps the figure legible on any ground.
  for (const Stick& stick : sticks) canvas::line(picture, stick.line, palette::night, width + 2);
  for (const Stick& stick : sticks) {
    canvas::line(picture, stick.line, stick.colour, width);
    if (stick.line.size() == 2) canvas::dot(picture, stick.line.back(), 0.8 * width, stick.colour);
  }
}

}  // namespace myriad
