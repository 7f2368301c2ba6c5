#include "series/report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "formats/sheet.hpp"
#include "formats/text.hpp"
#include "myriad/models/warehouse.hpp"
#include "report/ellipse.hpp"
#include "report/map_figure.hpp"
#include "report/plot.hpp"

namespace myriad::series {
namespace {

constexpr double deviations_95 = 1.96;

/// Plots against the rows' times, or else their numbers.
class Charts {
 public:
  explicit Charts(const Steps& steps) : times_(steps.times()), axis_{steps.table.label_title, false, true} {
    if (!times_.empty() && std::ranges::is_sorted(times_)) return;
    times_.resize(steps.size());
    std::iota(times_.begin(), times_.end(), 1);
    axis_.label = "row";
  }

  Plot::Series series(std::string name, const Eigen::VectorXd& values, Plot::Marks marks = Plot::Marks::line) const {
    Plot::Series series{std::move(name), {}, marks};
    series.points.reserve(values.size());
    for (Eigen::Index row = 0; row < values.size(); ++row) series.points.push_back({times_[row], values[row]});
    return series;
  }

  Plot::Series band(std::string name, const Marginals& marginals, Eigen::Index field) const {
    Plot::Series line = series(std::move(name), marginals.mean.col(field));
    for (const double sd : marginals.sd.col(field)) line.margins.push_back(deviations_95 * sd);
    return line;
  }

  Figure figure(const std::string& title, std::vector<Plot::Series> series) const {
    return {Plot{.title = title, .x = axis_, .y = {.in_full = true}, .series = std::move(series)}.svg()};
  }

 private:
  std::vector<double> times_;
  Plot::Axis axis_;
};

std::vector<Figure> plots(const Run& run) {
  const Charts charts(run.steps);
  const auto reading = [&](Eigen::Index column, double scale, double offset) {
    return charts.series(run.steps.reading_titles[column], (run.steps.readings().col(column).array() - offset) / scale,
                         Plot::Marks::dots);
  };
  std::vector<Figure> figures;
  for (Eigen::Index field = 0; field < std::ssize(run.fields); ++field) {
    std::vector<Plot::Series> series;
    series.push_back(charts.band("filtered", run.filtered, field));
    if (run.smoothed.mean.size() > 0) series.push_back(charts.band("smoothed", run.smoothed, field));
    for (const auto& [column, direct] : run.direct_readings) {
      if (direct.field != field) continue;
      series.push_back(reading(column, direct.scale, direct.offset));
      series.back().name.insert(0, "read from ");
    }
    figures.push_back(charts.figure(run.fields[field], std::move(series)));
  }
  for (Eigen::Index column = 0; column < run.steps.reading_count(); ++column) {
    if (!run.direct_readings.contains(column))
      figures.push_back(charts.figure(run.steps.reading_titles[column], {reading(column, 1, 0)}));
  }
  figures.push_back(charts.figure("log evidence so far", {charts.series("", run.log_evidence)}));
  return figures;
}

/// The map's frame starts at the corner of the first cell, and the model's at its centre.
Point on_map(double x, double y) { return {x + 0.5, y + 0.5}; }

OccupancyGrid warehouse_map() {
  OccupancyGrid map{
      .width = warehouse::length, .height = warehouse::width, .resolution = 1, .map_from_grid{}, .cells{}};
  for (int y = 0; y < map.height; ++y) {
    for (int x = 0; x < map.width; ++x)
      map.cells.push_back(warehouse::cells_to_shelf<float>({1.0F * x, 1.0F * y}) < 0 ? Cell::occupied : Cell::free);
  }
  return map;
}

Layer ellipse_around(Point centre, const Eigen::Matrix2d& covariance) {
  Eigen::Matrix3d with_yaw = Eigen::Matrix3d::Zero();
  with_yaw.topLeftCorner<2, 2>() = covariance;
  const Ellipse ellipse = position_ellipse(with_yaw);
  const double c = std::cos(ellipse.yaw), s = std::sin(ellipse.yaw);
  constexpr int corners = 48;
  Layer layer{{}, {palette::blue, 2}};
  for (int k = 0; k <= corners; ++k) {
    const double angle = 2 * std::numbers::pi * k / corners;
    const double along = Ellipse::deviations_95 * ellipse.major * std::cos(angle);
    const double across = Ellipse::deviations_95 * ellipse.minor * std::sin(angle);
    layer.points.push_back({centre.x + c * along - s * across, centre.y + s * along + c * across});
  }
  return layer;
}

/// A dot on each cell, a shade paler for each halving of its probability.
std::vector<Layer> shaded_cells(const Eigen::MatrixXd& cells) {
  constexpr int shades = 8;
  std::vector<Layer> layers(shades);
  for (int shade = 0; shade < shades; ++shade)
    layers[shade].pen = {palette::blue, 5, svg::Stroke::dots, std::pow(0.7, shade)};
  const double peak = cells.maxCoeff();
  for (Eigen::Index x = 0; x < cells.rows(); ++x) {
    for (Eigen::Index y = 0; y < cells.cols(); ++y) {
      if (const double halvings = std::log2(peak / cells(x, y)); halvings < shades)
        layers[static_cast<int>(halvings)].points.push_back(on_map(x, y));
    }
  }
  return layers;
}

Figure belief_on_map(const Run& run, const Snapshot& snapshot) {
  Layer path{{}, {palette::orange, 1.5}}, beacons{{}, {palette::green, 6, svg::Stroke::dots}};
  constexpr Eigen::Index most_corners = 2000;
  const Eigen::Index stride = 1 + snapshot.row / most_corners;
  for (Eigen::Index row = snapshot.row % stride; row <= snapshot.row; row += stride)
    path.points.push_back(on_map(run.filtered.mean(row, 0), run.filtered.mean(row, 1)));
  for (int id = 0; id < warehouse::beacons; ++id)
    beacons.points.push_back(on_map(warehouse::beacon(id).x, warehouse::beacon(id).y));

  std::vector<Layer> layers;
  std::string belief = "95% ellipse";
  if (snapshot.cells.size() > 0) {
    belief = "cells";
    layers = shaded_cells(snapshot.cells);
  } else if (!snapshot.particles.empty()) {
    belief = "particles";
    layers.push_back({{}, {palette::blue, 2.5, svg::Stroke::dots, 0.5}});
    for (const Point particle : snapshot.particles) layers[0].points.push_back(on_map(particle.x, particle.y));
  } else {
    layers.push_back(ellipse_around(path.points.back(), snapshot.covariance));
  }
  layers.insert(layers.end(), {beacons, path});
  const Region floor{{0, 0}, {warehouse::length, warehouse::width}};
  return {map_figure(warehouse_map(), floor.grown(2), 832, 432, layers),
          run.steps.table.label_title + " " + run.steps.table.labels[snapshot.row],
          {{belief, layers[0].pen}, {"means so far", path.pen}, {"beacons", beacons.pen}}};
}

}  // namespace

void write_estimates(std::ostream& out, const Run& run) {
  std::vector<std::pair<std::string, const Marginals*>> groups{{"", &run.filtered}};
  if (run.smoothed.mean.size() > 0) groups.emplace_back("smoothed_", &run.smoothed);

  out << csv_cell(run.steps.table.label_title);
  for (const auto& group : groups) {
    for (const char* kind : {"", "sd_"})
      for (const std::string& field : run.fields)
        out << ',' << csv_cell(fmt::format("{}{}{}", group.first, kind, field));
  }
  out << ",log_evidence\n";
  std::string line;
  const auto add = [&](double value) { append_number(line += ',', value, std::chars_format::general, 12); };
  for (Eigen::Index row = 0; row < run.steps.size(); ++row) {
    line.assign(csv_cell(run.steps.table.labels[row]));
    for (const auto& group : groups) {
      for (const auto* values : {&group.second->mean, &group.second->sd})
        for (const double value : values->row(row)) add(value);
    }
    add(run.log_evidence[row]);
    out << (line += '\n');
  }
}

void add_report(Page& page, const Run& run) {
  const Eigen::Index last = run.steps.size() - 1;
  page.add_headline("log evidence", fmt::format("{:.3f}", run.log_evidence[last]));
  page.add_headline("steps", std::to_string(run.steps.size()));
  page.add_headline("missing readings", std::to_string(run.missing_readings));
  for (Eigen::Index field = 0; field < std::min<Eigen::Index>(std::ssize(run.fields), 2); ++field) {
    page.add_headline("last " + run.fields[field],
                      fmt::format("{:.4g} ± {:.2g}", run.filtered.mean(last, field), run.filtered.sd(last, field)));
  }

  if (!run.snapshots.empty()) {
    page.add_section("Belief", "Where the robot may be, after a row's readings.");
    std::vector<Figure> maps;
    maps.reserve(run.snapshots.size());
    for (const Snapshot& snapshot : run.snapshots) maps.push_back(belief_on_map(run, snapshot));
    page.add_figures(maps);
  }
  page.add_section("Estimates", "A band reaches 1.96 standard deviations each way, which holds 95% of a Gaussian.");
  page.add_figures(plots(run));

  if (run.learnt.empty()) return;
  page.add_section("Learnt", "The filter ran with these. summary.json has them in full, under learnt.");
  Table table{{"setting", "value"}};
  for (const auto& [key, rows] : run.learnt) {
    std::vector<std::string> lines;
    for (const auto& row : rows) lines.push_back(fmt::format("[{:.6g}]", fmt::join(row, ", ")));
    table.rows.push_back({"linear." + key, fmt::format("[{}]", fmt::join(lines, ", "))});
  }
  page.add_table(table);
}

}  // namespace myriad::series
