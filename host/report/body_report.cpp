#include "report/body_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "report/body_plots.hpp"
#include "report/canvas.hpp"
#include "report/region.hpp"
#include "report/stage.hpp"

namespace myriad {
namespace {

constexpr std::size_t most_instants = 6;
constexpr double pixels_per_instant = 2.4e6;  // Over all cameras.
constexpr int strip_width = 1680, strip_height = 440, gutter = 4, label_height = 17;

std::vector<Eigen::Vector3d> joints_at(const Animation& animation, std::size_t frame) {
  std::vector<Eigen::Vector3d> joints;
  for (const Eigen::Isometry3d& joint : animation.place(animation.frames[frame])) {
    joints.emplace_back(joint.translation());
  }
  return joints;
}

/// The part of a camera's image that shows the joints, in a panel's shape; all of the image if it does not show them.
cv::Rect2d crop_for(const Camera& camera, std::span<const Eigen::Vector3d> joints, cv::Size panel) {
  const Region image{{0, 0}, {1.0 * camera.width, 1.0 * camera.height}};
  Region person;
  for (const Eigen::Vector3d& joint : joints) person.hold(pixel_of(camera, joint));
  if (!person.empty()) person = person.grown(0.1 * std::max({person.width(), person.height(), 100.0}));
  person = person.within(image);

  const double scale = std::max(person.width() / panel.width, person.height() / panel.height);
  const auto start = [](double middle, double length, double limit) {
    return length < limit ? std::clamp(middle - length / 2, 0.0, limit - length) : (limit - length) / 2;
  };
  const double width = scale * panel.width, height = scale * panel.height;
  return {start(person.centre().x, width, camera.width), start(person.centre().y, height, camera.height), width,
          height};
}

/// Panels side by side, one for each of the frames, with their times.
template <class Draw>
Figure strip(const BodyMotion& motion, std::span<const std::size_t> frames, const std::string& caption, Draw draw) {
  const int step = (strip_width + gutter) / static_cast<int>(frames.size());
  cv::Mat picture = canvas::blank({static_cast<int>(frames.size()) * step - gutter, strip_height}, palette::white);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const cv::Rect place(static_cast<int>(i) * step, 0, step - gutter, strip_height);
    const std::vector<Eigen::Vector3d> joints = joints_at(motion.animation, frames[i]);
    cv::Mat panel = draw(i, place.size(), Body{motion.animation.bones, joints});
    std::string label = fmt::format("{:.2f} s", motion.times[frames[i]]);
    if (const Status status = motion.statuses[frames[i]]; status != Status::tracking) {
      label += fmt::format(", {}", to_string(status));
    }
    canvas::label(panel, label, label_height);
    panel.copyTo(picture(place));
  }

  return {canvas::to_svg(picture, "skeleton"),
          caption,
          {{"left", {body_colours::left, 3}}, {"right", {body_colours::right, 3}}}};
}

}  // namespace

BodyReport::BodyReport(std::vector<Camera> cameras, const Eigen::Vector3d& up)
    : cameras_(std::move(cameras)), up_(up) {}

void BodyReport::add_views(std::size_t frame, std::span<const View> views) {
  if (frame % stride_ != 0) return;
  if (instants_.size() == most_instants) {
    stride_ *= 2;
    std::erase_if(instants_, [&](const Instant& instant) { return instant.frame % stride_ != 0; });
  }
  Instant& instant = instants_.emplace_back(Instant{frame, {}});
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    const cv::Size2d size(cameras_[i].width, cameras_[i].height);
    const double scale = std::sqrt(pixels_per_instant / static_cast<double>(cameras_.size()) / size.area());
    instant.stills.push_back(draw_view(cameras_[i], views[i], size * std::min(scale, 1.0)));
  }
}

std::vector<std::size_t> BodyReport::still_frames() const {
  std::vector<std::size_t> frames(instants_.size());
  std::ranges::transform(instants_, frames.begin(), &Instant::frame);
  return frames;
}

void BodyReport::add_to(Page& page, const BodyMotion& motion, const JointErrors* errors) const {
  if (motion.times.empty()) return;
  page.add_section("Motion",
                   "The smoothed skeleton, seen from one direction. The floor's squares are half a metre wide.");
  page.add_figures({stage_strip(motion)}, Width::full);

  if (!instants_.empty()) {
    std::vector<Figure> strips(cameras_.size());
    cv::parallel_for_({0, static_cast<int>(strips.size())}, [&](const cv::Range& some) {
      for (int camera = some.start; camera < some.end; ++camera) strips[camera] = overlay_strip(camera, motion);
    });
    page.add_section("Over each view",
                     "The same skeleton through each camera's lens. Green dots are keypoints, if given.");
    page.add_figures(strips, Width::full);
  }
  if (errors != nullptr) add_errors(page, motion, *errors);
  add_joint_angles(page, motion);
  add_agreement(page, motion, cameras_);
  add_doubts(page, motion);
}

Figure BodyReport::overlay_strip(std::size_t camera, const BodyMotion& motion) const {
  std::vector<std::size_t> frames = still_frames();
  std::erase_if(frames, [&](std::size_t frame) { return frame >= motion.times.size(); });
  return strip(motion, frames, cameras_[camera].name, [&](std::size_t i, cv::Size size, const Body& body) {
    const cv::Mat& still = instants_[i].stills[camera];
    const Camera whole = resized(cameras_[camera], still.size());
    const Camera close = cropped(whole, crop_for(whole, body.joints, size), size);
    const Eigen::Matrix3d warp = close.matrix * whole.matrix.inverse();
    cv::Mat panel;
    cv::warpAffine(still, panel, cv::Matx23d(warp(0, 0), 0, warp(0, 2), 0, warp(1, 1), warp(1, 2)), size,
                   cv::INTER_LINEAR, cv::BORDER_CONSTANT, canvas::bgr(palette::night));
    draw_skeleton(panel, close, body, 3);
    return panel;
  });
}

Figure BodyReport::stage_strip(const BodyMotion& motion) const {
  Stage stage(cameras_, up_);
  const std::size_t count = motion.times.size(), panels = std::min(count, most_instants);
  for (std::size_t frame = 0; frame < count; ++frame) {
    if (motion.statuses[frame] == Status::tracking) stage.stand(joints_at(motion.animation, frame));
  }
  std::vector<std::size_t> frames(panels);
  for (std::size_t i = 1; i < panels; ++i) frames[i] = i * (count - 1) / (panels - 1);
  return strip(motion, frames, "", [&](std::size_t /*panel*/, cv::Size size, const Body& body) {
    return stage.draw(size, middle_of(body.joints), 0, body);
  });
}

}  // namespace myriad
