#pragma once
#include <Eigen/Core>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "formats/columns.hpp"
#include "series/settings.hpp"

namespace myriad::series {

/// A row that is in no file. They count from 0.
Place array_row(Eigen::Index row);

/// A row for each step. The prior is for the first; each later one has a move, and then its readings.
struct Steps {
  Columns table;  ///< The readings, then the controls, then the true states. Arrays have no labels or lines.
  NameList reading_titles;
  Eigen::Index control_count = 0, state_count = 0;
  std::vector<std::string> warnings{};

  Place place(Eigen::Index row) const { return table.lines.empty() ? array_row(row) : table.place(row); }
  Eigen::Index size() const { return table.values.rows(); }
  Eigen::Index reading_count() const { return std::ssize(reading_titles); }
  auto readings() const { return table.values.leftCols(reading_count()); }
  auto controls() const { return table.values.middleCols(reading_count(), control_count); }
  auto states() const { return table.values.rightCols(state_count); }

  void drop_first();

  /// Each row's label as a number, with an ISO date as a year. Empty unless all have one.
  std::vector<double> times() const;
};

/// The columns that the setting `key` names.
std::vector<Columns::Wanted> columns_named(const NameList& titles, const std::string& key);

struct Titles {
  std::vector<Columns::Wanted> readings;
  NameList controls{}, states{};
};

Steps read_steps(const Options& options, const Titles& titles);

/// A row for each step, in the caller's memory. NaN is a missing reading.
struct Arrays {
  using Rows = Eigen::Map<const Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>>;

  Rows readings;
  std::optional<Rows> controls{}, states{};
};

/// Refuses arrays that do not have so many columns.
Steps steps_of(const Arrays& arrays, Eigen::Index readings, Eigen::Index controls, Eigen::Index states);

inline bool is_allowed(double value, bool may_be_missing) {
  return std::isfinite(value) || (may_be_missing && std::isnan(value));
}

/// The message for a value that is not allowed.
std::string refusal(std::string_view name, double value);

}  // namespace myriad::series
