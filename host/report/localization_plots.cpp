#include "report/localization_plots.hpp"

#include <algorithm>

#include "report/timeline.hpp"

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

template <class Row>
Plot::Series series_of(const std::deque<Row>& rows, float Row::*field, const char* name = "") {
  Plot::Series series{name};
  for (const Row& row : rows) series.points.push_back({row.time, row.*field});
  return series;
}

}  // namespace

std::vector<Figure> localization_plots(const LocalizationHistory& history, const std::deque<Comparison>& comparisons) {
  Timeline timeline;
  for (const Step& step : history.steps) timeline.add(step.time, step.status);
  std::vector<Figure> figures;
  const auto add = [&](const char* title, const char* unit, std::vector<Plot::Series> series,
                       std::optional<Plot::Guide> guide = {}) {
    Plot plot{.title = title, .y = {unit}, .series = std::move(series), .guide = std::move(guide)};
    choose_y_axis(plot);
    figures.push_back(timeline.figure(std::move(plot)));
  };

  if (!comparisons.empty()) {
    add("Position error", "metres", {series_of(comparisons, &Comparison::position_error)});
    add("Heading error", "degrees", {series_of(comparisons, &Comparison::heading_error)});
  }

  const auto add_share = [&](const char* title, const char* unit, float Step::*share) {
    figures.push_back(timeline.figure({.title = title, .y = {unit}, .series = {series_of(history.steps, share)}}));
  };
  add_share("Fit to the map", "0 to 1", &Step::fit);
  add_share("Beams through walls", "share of the scan", &Step::through_walls);

  // Between updates the belief stands still, and a scan costs next to nothing.
  std::deque<Step> updates = history.steps;
  std::erase_if(updates, [](const Step& step) { return !step.updated; });
  add("Position uncertainty", "largest s.d. (m)", {series_of(updates, &Step::position_sd)});
  add("Heading uncertainty", "s.d. (degrees)", {series_of(updates, &Step::heading_sd)});
  add("Particles", "count",
      {series_of(updates, &Step::particles, "in all"), series_of(updates, &Step::ess, "effective")});
  add("Update time", "milliseconds", {series_of(updates, &Step::milliseconds)},
      Plot::Guide{1000.0 / 30, "33 ms (30 Hz)"});
  return figures;
}

}  // namespace myriad
