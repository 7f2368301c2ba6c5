#include "report/localization_scene.hpp"

#include <algorithm>
#include <array>
#include <numbers>
#include <opencv2/core.hpp>
#include <set>

#include "report/canvas.hpp"
#include "report/ellipse.hpp"
#include "report/text.hpp"

namespace myriad {
namespace {

constexpr MapColours map_colours{.unknown = palette::night, .free = 0x1e293b, .occupied = 0x8190a6};
constexpr Colour bar_colour = 0x020617, text_colour = 0xe2e8f0, trail_colour = 0x3b82f6,
                 reference_colour = palette::mint, scan_colour = 0x38e8ff, cloud_colour = 0xfb923c,
                 rival_colour = 0xd8b4fe;

constexpr int bar_height = 44;
const cv::Rect near_panel(0, bar_height, 532, LocalizationScene::height - bar_height);
const cv::Rect whole_panel(536, bar_height, LocalizationScene::width - 536, near_panel.height);
constexpr double near_reach = 7;  // Metres from the centre of the view that follows the robot to its edge.

/// Pans only when the robot strays from the centre, and by whole pixels: that is calmer, and quicker to encode.
double follow(double centre, double robot) {
  constexpr double leash = near_reach / 4;
  const double pixel = 2 * near_reach / near_panel.height;
  return pixel * std::round(std::clamp(centre, robot - leash, robot + leash) / pixel);
}

}  // namespace

LocalizationScene::LocalizationScene(const OccupancyGrid& map)
    : map_(map),
      known_(known_region(map)),
      whole_view_(known_, whole_panel.size()),
      whole_map_(draw_map(whole_view_)) {}

void LocalizationScene::add(const ScanRecord& record) {
  estimate_ = record.estimate;
  const Point robot = on_grid(map_, estimate_.map_from_base);
  constexpr double farthest = 1e6;  // A view of a few metres cannot be placed around an absurd pose.
  if (distance(robot, known_.centre()) < farthest)
    near_centre_ = {follow(near_centre_.x, robot.x), follow(near_centre_.y, robot.y)};

  // The pose leaps between rivals, and to what a search finds. Only what was driven leaves a trail.
  if (estimate_.relocated) extend_trail(gap);
  extend_trail(estimate_.status == Status::tracking ? robot : gap);
  if (record.reference) trail_.back().reference = on_grid(map_, *record.reference);
  has_reference_ = has_reference_ || record.reference;
}

void LocalizationScene::extend_trail(Point next) {
  constexpr std::size_t longest = 400;
  constexpr double spacing = 0.1;
  const Point last = trail_.back().estimate;
  if (distance(last, next) < spacing || (!is_finite(last) && !is_finite(next))) return;
  canvas::line(whole_map_, std::array{whole_view_.pixel(last), whole_view_.pixel(next)}, trail_colour);
  if (trail_.size() == longest) trail_.pop_front();
  trail_.push_back({next});
}

cv::Mat LocalizationScene::draw(double seconds, const Scan& scan, std::span<const Pose2> cloud) const {
  const MapView near_view(Region{near_centre_, near_centre_}.grown(near_reach), near_panel.size());
  cv::Mat near = draw_map(near_view);
  draw_scan(near, near_view, scan, 1.6);
  draw_trail(near, near_view);
  draw_poses(near, near_view, 18);
  draw_cloud(near, near_view, cloud);
  draw_ellipse(near, near_view);

  cv::Mat whole = whole_map_.clone();
  draw_scan(whole, whole_view_, scan, 0.5);
  draw_cloud(whole, whole_view_, cloud);
  draw_poses(whole, whole_view_, 10);
  if (estimate_.searching) canvas::label(whole, "searching");

  return compose(near, whole, seconds, to_string(estimate_.status), colour_of(estimate_.status), estimate_.particles);
}

cv::Mat LocalizationScene::draw_prior(std::span<const Pose2> cloud, std::size_t particles) const {
  Region spread;
  for (const Pose2& pose : cloud) spread.hold(on_grid(map_, pose));
  const MapView near_view(surroundings(spread, near_reach, known_), near_panel.size());
  cv::Mat near = draw_map(near_view), whole = whole_map_.clone();
  draw_cloud(near, near_view, cloud);
  draw_cloud(whole, whole_view_, cloud);
  return compose(near, whole, 0, "starting", text_colour, particles);
}

cv::Mat LocalizationScene::draw_map(const MapView& view) const {
  cv::Mat picture = view.draw(map_, map_colours);
  const ScaleBar bar = view.scale_bar();
  const Point left{20, picture.rows - 20.0};
  canvas::line(picture, std::array{left, Point{left.x + bar.pixels, left.y}}, text_colour, 2);
  canvas::text(picture, {left.x, left.y - 10}, bar.label, text_colour);
  return picture;
}

void LocalizationScene::draw_trail(cv::Mat& picture, const MapView& view) const {
  std::vector<Point> pixels;
  pixels.reserve(trail_.size());
  for (const Footprint& print : trail_) pixels.push_back(view.pixel(print.estimate));
  canvas::line(picture, pixels, trail_colour, 2);
  for (const Footprint& print : trail_) canvas::dot(picture, view.pixel(print.reference), 1.8, reference_colour);
}

void LocalizationScene::draw_scan(cv::Mat& picture, const MapView& view, const Scan& scan, double radius) const {
  const Pose2 map_from_laser = estimate_.map_from_base * scan.base_from_laser;
  const Point laser = pixel(view, map_from_laser);
  std::vector<Point> swept{laser}, ends;
  for (std::size_t beam = 0; beam < scan.ranges.size(); ++beam) {
    const bool returned = scan.is_return(scan.ranges[beam]);
    if (returned)
      ends.push_back(pixel(view, map_from_laser * Pose2{0, 0, scan.bearing(beam)} * Pose2{scan.ranges[beam]}));
    swept.push_back(returned ? ends.back() : laser);
  }
  canvas::fill(picture, swept, scan_colour, 0.13);
  for (const Point end : ends) canvas::dot(picture, end, radius, scan_colour);
}

void LocalizationScene::draw_cloud(cv::Mat& picture, const MapView& view, std::span<const Pose2> cloud) const {
  std::set<std::pair<long, long>> taken;  // A settled cloud falls on a few pixels.
  for (const Pose2& pose : cloud) {
    const Point at = pixel(view, pose);
    if (taken.emplace(std::lround(at.x), std::lround(at.y)).second) canvas::dot(picture, at, 0.6, cloud_colour);
  }
}

void LocalizationScene::draw_arrow(cv::Mat& picture, const MapView& view, const Pose2& pose, double length,
                                   Colour colour) const {
  const double metres = length / view.pixels_per_metre();
  const auto corner = [&](double ahead, double left) {
    return pixel(view, pose * Pose2{ahead * metres, left * metres});
  };
  canvas::fill(picture, std::array{corner(1, 0), corner(-0.7, 0.65), corner(-0.35, 0), corner(-0.7, -0.65)}, colour);
}

void LocalizationScene::draw_poses(cv::Mat& picture, const MapView& view, double length) const {
  for (const RivalPose& rival : estimate_.rivals) {
    const Point at = pixel(view, rival.map_from_base);
    if (!view.shows(at)) continue;
    draw_arrow(picture, view, rival.map_from_base, 0.8 * length, rival_colour);
    canvas::text(picture, {at.x + length, at.y + 4}, "rival " + percent(rival.weight), rival_colour, 11);
  }
  const bool is_tracking = estimate_.status == Status::tracking;
  draw_arrow(picture, view, estimate_.map_from_base, length,
             is_tracking ? palette::white : colour_of(estimate_.status));
}

void LocalizationScene::draw_ellipse(cv::Mat& picture, const MapView& view) const {
  constexpr double deviations = Ellipse::deviations_95;
  constexpr int sides = 48;
  const Ellipse ellipse = position_ellipse(estimate_.covariance);
  const Pose2 map_from_ellipse{estimate_.map_from_base.x, estimate_.map_from_base.y, ellipse.yaw};
  std::array<Point, sides + 1> outline;
  for (int i = 0; i <= sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides;
    outline[i] = pixel(view, map_from_ellipse * Pose2{deviations * ellipse.major * std::cos(angle),
                                                      deviations * ellipse.minor * std::sin(angle)});
  }
  canvas::line(picture, outline, palette::pink);
}

cv::Mat LocalizationScene::compose(const cv::Mat& near, const cv::Mat& whole, double seconds, const std::string& status,
                                   Colour colour, std::size_t particles) const {
  cv::Mat frame = canvas::blank({width, height}, bar_colour);
  near.copyTo(frame(near_panel));
  whole.copyTo(frame(whole_panel));

  constexpr double baseline = 28;
  canvas::text(frame, {20, baseline}, clock_time(seconds), text_colour, 16);
  canvas::text(frame, {120, baseline}, status, colour, 16);
  canvas::text(frame, {275, baseline}, compact(particles) + " particles", text_colour, 16);

  double left = 544;
  const auto add_key = [&](const char* name, Colour mark) {
    left = canvas::key(frame, {left, baseline - 1}, name, mark);
  };
  add_key("scan", scan_colour);
  add_key("particles", cloud_colour);
  add_key("95% region", palette::pink);
  add_key("path", trail_colour);
  if (has_reference_) add_key("reference", reference_colour);
  return frame;
}

}  // namespace myriad
