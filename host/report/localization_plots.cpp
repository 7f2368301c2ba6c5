#include "report/localization_plots.hpp"

#include <algorithm>

#include "report/plot.hpp"

namespace myriad {
namespace {

using Step = LocalizationHistory::Step;

/// Turns to a log axis if the peaks, as of a search, would flatten all the rest on a linear one.
void choose_y_axis(Plot& plot) {
  std::vector<double> values;
  for (const Point point : plot.series.front().points) {
    if (point.y > 0) values.push_back(point.y);
  }
  std::sort(values.begin(), values.end());
  if (values.empty()) return;
  const double median = values[values.size() / 2];
  plot.y.log = std::max(values.back(), plot.guide ? plot.guide->y : 0) > 20 * median;
  if (!plot.y.log) return;
  // An error that is next to nothing by chance would stretch the axis over decades of no interest.
  for (Point& point : plot.series.front().points) point.y = std::max(point.y, median / 30);
}

/// Draws plots that share a time axis, and shade the same ambiguous stretches.
class Timeline {
 public:
  explicit Timeline(const std::deque<Step>& steps) : unit_(steps.back().time > 600 ? 60 : 1) {
    bool was_tracking = true;
    for (const Step& step : steps) {
      const double time = step.time / unit_;
      if (!was_tracking) ambiguous_.back().to = time;
      if (was_tracking && !step.is_tracking()) ambiguous_.push_back({time, time});
      was_tracking = step.is_tracking();
    }
    ends_ = {{0, gap.y}, {steps.back().time / unit_, gap.y}};
  }

  template <class Row>
  Plot::Series series(const std::deque<Row>& rows, float Row::*field, const char* name = "") const {
    Plot::Series series{name};
    for (const Row& row : rows) series.points.push_back({row.time / unit_, row.*field});
    return series;
  }

  Figure figure(Plot plot) const {
    plot.x.label = unit_ == 1 ? "time (s)" : "time (min)";
    choose_y_axis(plot);
    plot.shading = {"ambiguous", ambiguous_};
    plot.series.push_back({.points = ends_});
    return {plot.svg()};
  }

 private:
  double unit_;  // In seconds.
  std::vector<Plot::Span> ambiguous_;
  std::vector<Point> ends_;  // Invisible, but they stretch the axis over the whole run.
};

}  // namespace

std::vector<Figure> localization_plots(const LocalizationHistory& history, const std::deque<Comparison>& comparisons) {
  const Timeline timeline(history.steps);
  std::vector<Figure> figures;
  const auto add = [&](const char* title, const char* unit, std::vector<Plot::Series> series,
                       std::optional<Plot::Guide> guide = {}) {
    figures.push_back(
        timeline.figure({.title = title, .y = {unit}, .series = std::move(series), .guide = std::move(guide)}));
  };

  if (!comparisons.empty()) {
    add("Position error", "metres", {timeline.series(comparisons, &Comparison::position_error)});
    add("Heading error", "degrees", {timeline.series(comparisons, &Comparison::heading_error)});
  }

  // Between updates the belief stands still, and a scan costs next to nothing.
  std::deque<Step> updates = history.steps;
  std::erase_if(updates, [](const Step& step) { return !step.updated; });
  add("Position uncertainty", "largest s.d. (m)", {timeline.series(updates, &Step::position_sd)});
  add("Heading uncertainty", "s.d. (degrees)", {timeline.series(updates, &Step::heading_sd)});
  add("Particles", "count",
      {timeline.series(updates, &Step::particles, "in all"), timeline.series(updates, &Step::ess, "effective")});
  add("Update time", "milliseconds", {timeline.series(updates, &Step::milliseconds)},
      Plot::Guide{1000.0 / 30, "33 ms (30 Hz)"});
  return figures;
}

}  // namespace myriad
