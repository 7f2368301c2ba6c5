#include "report/localization_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "report/cloud_strip.hpp"
#include "report/ellipse.hpp"
#include "report/localization_plots.hpp"
#include "report/map_figure.hpp"
#include "report/map_view.hpp"
#include "report/text.hpp"

namespace myriad {
namespace {

double degrees(double radians) { return radians * 180 / std::numbers::pi; }

Figure path_figure(const OccupancyGrid& map, const Region& known, const LocalizationHistory& history,
                   const std::deque<Comparison>& comparisons) {
  using svg::Stroke;
  Layer odometry{{}, {palette::pink, 1.1, Stroke::dashes, 0.65}}, reference{{}, {palette::mint, 6, Stroke::dots, 0.7}},
      guesses{{}, {palette::amber, 6, Stroke::dots}}, path{{}, {palette::blue, 1.6}},
      start{{}, {palette::ink, 10, Stroke::dots}};
  for (const auto& step : history.steps) {
    // While there are rivals the pose leaps between them, so it is not joined up.
    path.points.push_back(step.is_tracking() ? Point(step.estimate) : gap);
    if (!step.is_tracking()) guesses.points.push_back(step.estimate);
    if (step.is_tracking() && start.points.empty()) start.points.push_back(step.estimate);
    if (is_finite(step.odometry)) odometry.points.push_back(step.odometry);
  }
  for (const auto& comparison : comparisons) reference.points.push_back(comparison.reference);

  Figure figure;
  Region covered;
  const auto list = [&](const char* name, const Layer& layer) {
    if (std::any_of(layer.points.begin(), layer.points.end(), [](Point point) { return is_finite(point); })) {
      figure.legend.push_back({name, layer.pen});
    }
  };
  list("estimate", path);
  list("reference", reference);
  list("odometry alone", odometry);
  list("best guess while ambiguous", guesses);
  list("first tracked", start);
  for (const Layer* layer : {&path, &reference, &guesses}) {
    for (const Point point : layer->points) covered.hold(point);
  }

  constexpr int width = 1400;
  constexpr double sight = 10;  // Metres around the path: on a large site, that is little of the map.
  const Region region = surroundings(covered, sight, known);
  const int height = static_cast<int>(width * std::clamp(region.height() / region.width(), 0.35, 0.8));
  const Layer ring{start.points, {palette::white, 15, Stroke::dots}};
  figure.svg = map_figure(map, region, width, height, {odometry, reference, guesses, path, ring, start});
  return figure;
}

}  // namespace

struct LocalizationReport::Run {
  const OccupancyGrid& map;
  CloudStrip clouds{map};
  LocalizationHistory history{};
  double start_time = 0;
  std::optional<Pose2> map_from_odom{};
};

LocalizationReport::LocalizationReport(const OccupancyGrid& map) : run_(std::make_unique<Run>(Run{map})) {}
LocalizationReport::~LocalizationReport() = default;

void LocalizationReport::add_prior(std::span<const Pose2> cloud, std::size_t particles) {
  run_->clouds.add(cloud, fmt::format("Before the first scan\n{} particles", compact(particles)));
}

void LocalizationReport::add(const ScanRecord& record) {
  Run& run = *run_;
  const PoseEstimate& estimate = record.estimate;
  const Pose2& pose = estimate.map_from_base;
  const bool tracking = estimate.status == Status::tracking;
  if (run.history.steps.empty()) run.start_time = record.time;
  if (tracking && !run.map_from_odom) run.map_from_odom = pose * inverse(record.odom_from_base);

  const auto time = static_cast<float>(record.time - run.start_time);
  run.history.steps.push_back({
      .time = time,
      .estimate = on_grid(run.map, pose),
      .odometry = run.map_from_odom ? on_grid(run.map, *run.map_from_odom * record.odom_from_base) : gap,
      .position_sd = static_cast<float>(position_ellipse(estimate.covariance).major),
      .heading_sd = static_cast<float>(degrees(std::sqrt(estimate.covariance(2, 2)))),
      .particles = static_cast<float>(estimate.particles),
      .ess = static_cast<float>(estimate.ess),
      .milliseconds = static_cast<float>(record.milliseconds),
      .status = estimate.status,
      .updated = estimate.updated,
  });
  run.clouds.follow(estimate);
}

bool LocalizationReport::wants_cloud() const { return run_->clouds.wants_cloud(); }

void LocalizationReport::add_cloud(std::span<const Pose2> cloud) {
  if (!wants_cloud()) return;
  const auto& step = run_->history.steps.back();
  run_->clouds.add(
      cloud, fmt::format("{:.1f} s, {}\n{} particles", step.time, to_string(step.status), compact(step.particles)));
}

void LocalizationReport::add_to(Page& page, std::span<const Match> matches) const {
  const Run& run = *run_;
  std::deque<Comparison> comparisons;
  for (const Match& match : matches) {
    comparisons.push_back({run.history.steps.at(match.estimate).time, on_grid(run.map, match.reference), match.error,
                           static_cast<float>(degrees(match.yaw_error))});
  }
  const Region known = known_region(run.map);
  page.add_section("Path");
  page.add_figures({path_figure(run.map, known, run.history, comparisons)}, Width::full);

  if (const std::vector<Figure> panels = run.clouds.figures(known); !panels.empty()) {
    page.add_section("The cloud as it converges", "Each panel shows a sample of the particles, and zooms to fit them.");
    page.add_figures(panels, Width::quarter);
  }
  if (!run.history.steps.empty()) {
    page.add_section("Over time");
    page.add_figures(localization_plots(run.history, comparisons));
  }
}

}  // namespace myriad
