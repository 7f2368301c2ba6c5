#include "report/localization_report.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numbers>

#include "report/cloud_strip.hpp"
#include "report/ellipse.hpp"
#include "report/events.hpp"
#include "report/localization_plots.hpp"
#include "report/map_figure.hpp"
#include "report/map_view.hpp"
#include "report/rival_strip.hpp"
#include "report/text.hpp"

namespace myriad {
namespace {

double degrees(double radians) { return radians * 180 / std::numbers::pi; }

Figure path_figure(const OccupancyGrid& map, const Region& known, const LocalizationHistory& history,
                   const std::deque<Comparison>& comparisons, const std::vector<RunEvent>& events) {
  using svg::Stroke;
  Layer odometry{{}, {palette::pink, 1.1, Stroke::dashes, 0.65}}, reference{{}, {palette::mint, 6, Stroke::dots, 0.7}},
      guesses{{}, {colour_of(Status::ambiguous), 6, Stroke::dots}},
      strays{{}, {colour_of(Status::lost), 4, Stroke::dots}}, path{{}, {palette::blue, 1.6}};
  for (const auto& step : history.steps) {
    // The pose leaps between rivals, and to what a search finds. Only what was driven is joined up.
    if (step.relocated || !step.is_tracking()) path.points.push_back(gap);
    Layer& doubtful = step.status == Status::lost ? strays : guesses;
    (step.is_tracking() ? path : doubtful).points.push_back(step.estimate);
    if (is_finite(step.odometry)) odometry.points.push_back(step.odometry);
  }
  for (const auto& comparison : comparisons) reference.points.push_back(comparison.reference);

  Layer rings{{}, {palette::white, 15, Stroke::dots}}, losses{{}, {colour_of(Status::lost), 10, Stroke::dots}},
      fixes{{}, {palette::ink, 10, Stroke::dots}};
  std::vector<Label> numbers;
  for (const RunEvent& event : events) {
    const Point at = on_grid(map, event.map_from_base);
    rings.points.push_back(at);
    (event.kind == RunEvent::Kind::lost ? losses : fixes).points.push_back(at);
    if (events.size() > 1) numbers.push_back({at, std::to_string(numbers.size() + 1)});
  }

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
  list("guess while lost", strays);
  list("lost here", losses);
  list("found here", fixes);
  for (const Layer* layer : {&path, &reference, &guesses, &strays}) {
    for (const Point point : layer->points) covered.hold(point);
  }

  constexpr int width = 1400;
  constexpr double sight = 10;  // Metres around the path: on a large site, that is little of the map.
  const Region region = surroundings(covered, sight, known);
  const int height = static_cast<int>(width * std::clamp(region.height() / region.width(), 0.35, 0.8));
  figure.svg = map_figure(map, region, width, height,
                          {odometry, reference, guesses, strays, path, rings, losses, fixes}, numbers);
  return figure;
}

void add_events(Page& page, const Events& events) {
  if (events.is_uneventful()) return;
  const std::string remainder = events.remainder(Events::most);
  Table table{{"event", "at (s)", "x (m)", "y (m)", "took (s)", "took (m)", "pose jumped (m)"}};
  const auto cell = [](double number) { return fmt::format("{:.1f}", number); };
  for (const RunEvent& event : events.listed) {
    table.rows.push_back({fmt::format("{}. {}", table.rows.size() + 1, to_string(event.kind)), cell(event.at.seconds),
                          cell(event.map_from_base.x), cell(event.map_from_base.y),
                          event.took ? cell(event.took->seconds) : "", event.took ? cell(event.took->metres) : "",
                          event.jump ? cell(*event.jump) : ""});
  }
  page.add_section("Events",
                   "The numbers are those on the map." + (remainder.empty() ? "" : " Not listed: " + remainder + "."));
  page.add_table(table);
}

}  // namespace

struct LocalizationReport::Run {
  const OccupancyGrid& map;
  CloudStrip clouds{map};
  RivalStrip rivals{map};
  EventFinder events{};
  LocalizationHistory history{};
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
  run.events.add(record);
  if (tracking && !run.map_from_odom) run.map_from_odom = pose * inverse(record.odom_from_base);

  const auto time = static_cast<float>(run.events.progress().seconds);
  run.history.steps.push_back({
      .time = time,
      .estimate = on_grid(run.map, pose),
      .odometry = run.map_from_odom ? on_grid(run.map, *run.map_from_odom * record.odom_from_base) : gap,
      .position_sd = static_cast<float>(position_ellipse(estimate.covariance).major),
      .heading_sd = static_cast<float>(degrees(std::sqrt(estimate.covariance(2, 2)))),
      .particles = static_cast<float>(estimate.particles),
      .ess = static_cast<float>(estimate.ess),
      .milliseconds = static_cast<float>(record.milliseconds),
      .fit = static_cast<float>(estimate.fit),
      .through_walls = static_cast<float>(estimate.through_walls),
      .status = estimate.status,
      .updated = estimate.updated,
      .relocated = estimate.relocated,
  });
  run.clouds.follow(estimate);
  run.rivals.add(time, estimate);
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
  const Events events = run.events.events();
  page.add_section("Path");
  page.add_figures({path_figure(run.map, known, run.history, comparisons, events.listed)}, Width::full);
  add_events(page, events);

  if (const std::vector<Figure> panels = run.rivals.figures(known); !panels.empty()) {
    page.add_section("Rival poses", "The moments of most doubt. Rivals are purple, each with its share of the belief.");
    page.add_figures(panels, Width::quarter);
  }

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
