#include "report/body_scene.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/core.hpp>

#include "report/canvas.hpp"
#include "report/text.hpp"

namespace myriad {
namespace {

constexpr Colour bar_colour = 0x020617;
constexpr int bar_height = 44, gutter = 4, stage_width = 440, least_height = 440;
const cv::Size room_for_views(1120, 620);  // Encoding is most of a video's cost, and grows with this.

/// The largest size of a camera's shape that fits in a cell.
cv::Size fitted(const Camera& camera, cv::Size cell) {
  const double scale = std::min(1.0 * cell.width / camera.width, 1.0 * cell.height / camera.height);
  return {std::max(1, cvRound(scale * camera.width)), std::max(1, cvRound(scale * camera.height))};
}

struct Grid {
  int columns = 0, rows = 0;
  cv::Size cell;
};

/// The grid that gives the views the most pixels.
Grid grid_for(std::span<const Camera> cameras) {
  const int count = static_cast<int>(cameras.size());
  Grid best;
  int most = 0;
  for (int columns = 1; columns <= count; ++columns) {
    Grid grid{columns, (count + columns - 1) / columns, {}};
    int pixels = 0;
    for (const Camera& camera : cameras) {
      const cv::Size tile = fitted(camera, {room_for_views.width / columns, room_for_views.height / grid.rows});
      grid.cell = {std::max(grid.cell.width, tile.width), std::max(grid.cell.height, tile.height)};
      pixels += tile.area();
    }
    if (pixels > most) best = grid, most = pixels;
  }
  return best;
}

int even(int number) { return number + number % 2; }

void draw_bar(cv::Mat& frame, const BodyEstimate& estimate, double time, bool has_keypoints) {
  constexpr double baseline = 28;
  const auto tenths = static_cast<int>(10 * (time - std::floor(time)));
  canvas::text(frame, {20, baseline}, fmt::format("{}.{}", clock_time(std::floor(time)), tenths), palette::mist, 16);
  canvas::text(frame, {140, baseline}, estimate.joints.empty() ? "looking for a person" : to_string(estimate.status),
               colour_of(estimate.status), 16);

  double left = frame.cols - 260;
  left = canvas::key(frame, {left, baseline - 1}, "left", body_colours::left);
  left = canvas::key(frame, {left, baseline - 1}, "right", body_colours::right);
  if (has_keypoints) canvas::key(frame, {left, baseline - 1}, "keypoints", body_colours::keypoint);
}

}  // namespace

BodyScene::BodyScene(std::vector<Camera> cameras, const Eigen::Vector3d& up)
    : cameras_(std::move(cameras)), stage_(cameras_, up), target_(stage_.focus()) {
  const Grid grid = grid_for(cameras_);
  const cv::Size step = grid.cell + cv::Size(gutter, gutter);
  const int grid_height = grid.rows * step.height - gutter, height = even(std::max(grid_height, least_height));
  for (int i = 0; const Camera& camera : cameras_) {
    const cv::Size tile = fitted(camera, grid.cell), margin = (grid.cell - tile) / 2;
    const cv::Point cell(i % grid.columns * step.width, i / grid.columns * step.height + (height - grid_height) / 2);
    tiles_.emplace_back(cell + cv::Point(margin.width, bar_height + margin.height), tile);
    ++i;
  }
  stage_panel_ = {even(grid.columns * step.width), bar_height, stage_width, height};
}

cv::Mat BodyScene::draw(std::span<const View> views, std::span<const Bone> bones, const BodyEstimate& estimate,
                        double time) {
  const Body body{bones, estimate.joints};
  cv::Mat frame = canvas::blank(size(), bar_colour);
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    const cv::Size size = tiles_[i].size();
    cv::Mat tile = draw_view(cameras_[i], views[i], size);
    draw_skeleton(tile, resized(cameras_[i], size), body, std::max(size.width, size.height) > 300 ? 2 : 1);
    canvas::label(tile, cameras_[i].name);
    tile.copyTo(frame(tiles_[i]));
  }

  // A slow turn shows depth, and brings each camera into sight.
  constexpr double first_turn = 0.5, radians_per_second = 0.12;
  constexpr int plan_side = 96, inset = 10;
  follow(estimate, time);
  stage_.draw(stage_panel_.size(), target_, first_turn + radians_per_second * time, body).copyTo(frame(stage_panel_));
  const cv::Rect plan(frame.cols - plan_side - inset, frame.rows - plan_side - inset, plan_side, plan_side);
  stage_.draw_plan(plan_side, body).copyTo(frame(plan));

  draw_bar(frame, estimate, time, std::ranges::any_of(views, [](const View& view) { return !view.people.empty(); }));
  return frame;
}

void BodyScene::follow(const BodyEstimate& estimate, double time) {
  constexpr double lag = 0.2, leash = 0.4;  // Seconds that hide a gait's bobbing; metres that keep a runner in sight.
  const auto is_finite = [](const Eigen::Vector3d& joint) { return joint.allFinite(); };
  if (estimate.joints.empty() || !std::ranges::all_of(estimate.joints, is_finite)) return;
  if (estimate.status == Status::tracking) stage_.stand(estimate.joints);
  const Eigen::Vector3d middle = middle_of(estimate.joints), behind = target_ - middle;
  const double kept = followed_at_ ? std::exp(-std::abs(time - *followed_at_) / lag) : 0;
  target_ = middle + std::min(kept * behind.norm(), leash) * behind.normalized();
  followed_at_ = time;
}

}  // namespace myriad
