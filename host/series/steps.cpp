#include "series/steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "formats/text.hpp"

namespace myriad::series {
namespace {

using Eigen::Index;

std::optional<double> time_of(std::string_view label) {
  if (label.size() != 10 || label[4] != '-' || label[7] != '-') return to_number(label);
  const auto part = [&](std::size_t at, std::size_t size) { return to_number(label.substr(at, size)).value_or(NAN); };
  return part(0, 4) + (part(5, 2) - 1 + (part(8, 2) - 1) / 31) / 12;
}

/// `name_of` takes a column of the table.
void check_values(Steps& steps, const std::function<std::string(Index)>& name_of) {
  const Index readings = steps.reading_count(), inputs = readings + steps.control_count;
  for (Index row = 0; row < steps.size(); ++row) {
    for (Index column = 0; column < steps.table.values.cols(); ++column) {
      if (const double value = steps.table.values(row, column);
          !is_allowed(value, column < (row == 0 ? inputs : readings)))
        throw InputError(steps.place(row), refusal(name_of(column), value));
    }
  }
  if (steps.readings().array().isNaN().all())
    steps.warnings.emplace_back("every reading is missing, so the estimates are only predictions");
}

void check_shape(std::string_view name, const std::optional<Arrays::Rows>& array, Index rows, Index columns) {
  if (array ? array->rows() == rows && array->cols() == columns : columns == 0) return;
  const std::string given = array ? fmt::format("{} x {}", array->rows(), array->cols()) : "missing";
  if (columns == 0) throw InputError(fmt::format("{} is {}, and the model has none; leave it out", name, given));
  throw InputError(fmt::format("{} is {}; give {} x {}, with a row for each step", name, given, rows, columns));
}

}  // namespace

Place array_row(Index row) { return {fmt::format("row {}", row)}; }

std::string refusal(std::string_view name, double value) {
  if (std::isnan(value)) return fmt::format("{} is empty, and only a reading may be; give a number", name);
  return fmt::format("{} is {}; give a finite number", name, value);
}

void Steps::drop_first() {
  table.values = Eigen::MatrixXd(table.values.bottomRows(size() - 1));
  if (table.lines.empty()) return;
  table.labels.erase(table.labels.begin());
  table.lines.erase(table.lines.begin());
}

std::vector<double> Steps::times() const {
  std::vector<double> times;
  for (const std::string& label : table.labels) {
    times.push_back(time_of(label).value_or(NAN));
    if (!std::isfinite(times.back())) return {};
  }
  return times;
}

std::vector<Columns::Wanted> columns_named(const NameList& titles, const std::string& key) {
  std::vector<Columns::Wanted> wanted;
  for (const std::string& title : titles) wanted.push_back({title, key});
  return wanted;
}

Steps read_steps(const Options& options, const Titles& titles) {
  NameList reading_titles(titles.readings.size());
  std::ranges::transform(titles.readings, reading_titles.begin(), &Columns::Wanted::title);
  std::vector<Columns::Wanted> wanted = titles.readings;
  for (const auto& more :
       {columns_named(titles.controls, "columns.controls"), columns_named(titles.states, "columns.states")})
    wanted.insert(wanted.end(), more.begin(), more.end());

  Steps steps{read_columns(options.data, wanted, {options.columns.label, "columns.label"}), reading_titles,
              std::ssize(titles.controls), std::ssize(titles.states)};
  check_values(steps, [&](Index column) { return excerpt(wanted[column].title); });
  if (const auto times = steps.times();
      times.size() > 2 && times[0] > times.back() && std::is_sorted(times.rbegin(), times.rend()))
    steps.warnings.push_back(
        fmt::format("{} falls from row to row, and rows are taken in the file's order; put the "
                    "earliest first",
                    excerpt(steps.table.label_title)));
  return steps;
}

Steps steps_of(const Arrays& arrays, Index readings, Index controls, Index states) {
  const Index rows = arrays.readings.rows(), columns = readings + controls + states;
  if (rows == 0) throw InputError("readings is empty; give a row for each step");
  check_shape("readings", arrays.readings, rows, readings);
  check_shape("controls", arrays.controls, rows, controls);
  check_shape("states", arrays.states, rows, states);
  require_memory(device_for(Backend::cpu), rows * columns * sizeof(double), fmt::format("readings: {} rows", rows));

  Steps steps{{"readings", "row", {}, {}, Eigen::MatrixXd(rows, columns)}, NameList(readings), controls, states};
  Index first = 0;
  for (const auto& array : {std::optional(arrays.readings), arrays.controls, arrays.states}) {
    if (!array) continue;
    steps.table.values.middleCols(first, array->cols()) = *array;
    first += array->cols();
  }
  check_values(steps, [&](Index column) {
    if (column < readings) return fmt::format("reading[{}]", column);
    column -= readings;
    return column < controls ? fmt::format("control[{}]", column) : fmt::format("state[{}]", column - controls);
  });
  return steps;
}

}  // namespace myriad::series
