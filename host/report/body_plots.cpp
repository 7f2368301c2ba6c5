#include "report/body_plots.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "geometry/joint_error.hpp"
#include "geometry/quantile.hpp"
#include "report/joint_angles.hpp"
#include "report/text.hpp"
#include "report/timeline.hpp"

namespace myriad {
namespace {

Timeline timeline_of(const BodyMotion& motion) {
  Timeline timeline;
  for (std::size_t i = 0; i < motion.times.size(); ++i) timeline.add(motion.times[i], motion.statuses[i]);
  return timeline;
}

template <class Values>
Plot::Series series_of(std::string name, const BodyMotion& motion, const Values& values, double scale = 1) {
  Plot::Series series{std::move(name)};
  for (std::size_t i = 0; i < values.size(); ++i) series.points.push_back({motion.times[i], scale * values[i]});
  return series;
}

std::vector<std::string> agreement_row(const std::string& name, std::vector<float> values) {
  const auto frames = static_cast<double>(values.size());
  std::erase_if(values, [](float value) { return std::isnan(value); });
  if (values.empty()) return {name, percent(0), "-", "-"};
  return {name, percent(static_cast<double>(values.size()) / frames), percent(quantile(values, 0.5)),
          percent(quantile(values, 0.05))};
}

/// Frames in a row that have one status.
struct Stretch {
  std::size_t first, count;
};

}  // namespace

void add_errors(Page& page, const BodyMotion& motion, const JointErrors& errors) {
  const auto millimetres = [](double metres) { return fmt::format("{:.0f} mm", 1000 * metres); };
  const Plot plot{.title = "Mean joint error",
                  .y = {"millimetres"},
                  .series = {series_of("", motion, errors.frames, 1000)},
                  .guide = Plot::Guide{1000 * errors.mean, "mean, " + millimetres(errors.mean)}};

  // Names are left_ or right_, and then the part.
  Table table{{"joint", "left", "right"}};
  for (const auto& [name, error] : errors.joints) {
    const std::string part = name.substr(name.find('_') + 1);
    if (table.rows.empty() || table.rows.back().front() != part) table.rows.push_back({part, "-", "-"});
    table.rows.back()[name.starts_with("left") ? 1 : 2] = millimetres(error);
  }
  const std::string loss =
      errors.longest_limb_loss > 0
          ? fmt::format("The longest that a joint stays over 0.2 m off is {:.2f} s.", errors.longest_limb_loss)
          : "No joint is ever over 0.2 m off.";
  page.add_section("Error", "The distance from the reference, with no alignment. " + loss);
  page.add_figures({timeline_of(motion).figure(plot)}, table);
}

void add_joint_angles(Page& page, const BodyMotion& motion) {
  const Timeline timeline = timeline_of(motion);
  std::vector<Figure> figures;
  for (const JointAngle& angle : joint_angles) {
    Plot plot{.title = angle.title, .y = {"degrees"}};
    for (const char* side : {"left", "right"}) {
      const std::vector<double> degrees = measure(angle, side, motion.animation);
      if (!degrees.empty()) plot.series.push_back(series_of(side, motion, degrees));
    }
    if (plot.series.empty()) continue;
    figures.push_back(timeline.figure(plot));
    figures.back().caption = angle.definition;
  }
  if (figures.empty()) return;
  page.add_section("Joint angles",
                   "Each is the angle in space between two lines through the joints' centres, so it has no sign. "
                   "All are near 0 in a person who stands with hanging arms.");
  page.add_figures(figures);
}

void add_agreement(Page& page, const BodyMotion& motion, std::span<const Camera> cameras) {
  constexpr std::size_t cameras_per_plot = 4;
  Table table{{"camera", "frames seen", "median", "5th percentile"}};
  std::vector<Plot> plots;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    std::vector<float> values;
    values.reserve(motion.agreement.size());
    for (const Agreement& frame : motion.agreement) values.push_back(i < frame.size() ? frame[i] : NAN);
    if (i % cameras_per_plot == 0) plots.push_back({.title = "Agreement", .y = {"percent"}});
    plots.back().series.push_back(series_of(cameras[i].name, motion, values, 100));
    table.rows.push_back(agreement_row(cameras[i].name, std::move(values)));
  }

  const Timeline timeline = timeline_of(motion);
  std::vector<Figure> figures;
  figures.reserve(plots.size());
  for (const Plot& plot : plots) figures.push_back(timeline.figure(plot));
  page.add_section("Cameras",
                   "Agreement is how well the body explains a camera's view. One that stays below the others may be "
                   "blocked, late or badly calibrated.");
  page.add_figures(figures, table);
}

void add_doubts(Page& page, const BodyMotion& motion) {
  std::vector<Stretch> stretches;
  for (std::size_t i = 0; i < motion.statuses.size(); ++i) {
    if (motion.statuses[i] == Status::tracking) continue;
    if (i == 0 || motion.statuses[i] != motion.statuses[i - 1]) stretches.push_back({i, 0});
    ++stretches.back().count;
  }
  if (stretches.empty()) return;

  constexpr std::size_t most_rows = 12;
  std::string introduction =
      "Where the person was lost, the pose is only carried on from other frames. Where it was "
      "ambiguous, other poses fit too.";
  if (stretches.size() > most_rows) {
    introduction += fmt::format(" These are the {} longest of {} stretches.", most_rows, stretches.size());
    std::ranges::stable_sort(stretches, std::greater{}, &Stretch::count);
    stretches.resize(most_rows);
    std::ranges::sort(stretches, {}, &Stretch::first);
  }
  Table table{{"status", "from (s)", "to (s)", "frames"}};
  for (const auto [first, count] : stretches) {
    table.rows.push_back({to_string(motion.statuses[first]), fmt::format("{:.2f}", motion.times[first]),
                          fmt::format("{:.2f}", motion.times[first + count - 1]), std::to_string(count)});
  }
  page.add_section("Lost and ambiguous stretches", introduction);
  page.add_table(table);
}

}  // namespace myriad
