#include "series/steps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "formats/text.hpp"

namespace myriad::series {
namespace {

std::optional<double> time_of(std::string_view label) {
  if (label.size() != 10 || label[4] != '-' || label[7] != '-') return to_number(label);
  const auto part = [&](std::size_t at, std::size_t size) { return to_number(label.substr(at, size)).value_or(NAN); };
  return part(0, 4) + (part(5, 2) - 1 + (part(8, 2) - 1) / 31) / 12;
}

void refuse_gaps(const Columns& table, const std::vector<Columns::Wanted>& wanted, Eigen::Index first_column,
                 Eigen::Index count, Eigen::Index first_row) {
  for (Eigen::Index row = first_row; row < table.values.rows(); ++row) {
    for (Eigen::Index column = first_column; column < first_column + count; ++column) {
      if (std::isnan(table.values(row, column)))
        throw InputError(table.place(row), fmt::format("{} is empty, and only a reading may be; give a number",
                                                       excerpt(wanted[column].title)));
    }
  }
}

}  // namespace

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

Steps read_steps(const Options& options, std::vector<Columns::Wanted> readings, const NameList& controls,
                 const NameList& states) {
  NameList titles(readings.size());
  std::ranges::transform(readings, titles.begin(), &Columns::Wanted::title);
  std::vector<Columns::Wanted> wanted = std::move(readings);
  for (const auto& more : {columns_named(controls, "columns.controls"), columns_named(states, "columns.states")})
    wanted.insert(wanted.end(), more.begin(), more.end());

  Steps steps{read_columns(options.data, wanted, {options.columns.label, "columns.label"}), titles,
              std::ssize(controls), std::ssize(states)};
  refuse_gaps(steps.table, wanted, steps.reading_count(), steps.control_count, 1);
  refuse_gaps(steps.table, wanted, steps.reading_count() + steps.control_count, steps.state_count, 0);

  if ((steps.controls().row(0).array().abs() > 0).any())
    steps.warnings.push_back(steps.table.place(0).text() +
                             ": the prior is for this row, so its control is not used; to move first, put a row with "
                             "no readings above it");
  if (steps.readings().array().isNaN().all())
    steps.warnings.emplace_back("every reading is missing, so the estimates are only predictions");
  if (const auto times = steps.times();
      times.size() > 2 && times[0] > times.back() && std::is_sorted(times.rbegin(), times.rend()))
    steps.warnings.push_back(
        fmt::format("{} falls from row to row, and rows are taken in the file's order; put the "
                    "earliest first",
                    excerpt(steps.table.label_title)));
  return steps;
}

}  // namespace myriad::series
