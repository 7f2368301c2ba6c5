#pragma once
#include <Eigen/Core>
#include <string>
#include <vector>

#include "formats/columns.hpp"
#include "series/settings.hpp"

namespace myriad::series {

/// A row for each step. The prior is for the first; each later one has a move, and then its readings.
struct Steps {
  Columns table;  ///< The readings, then the controls, then the true states.
  NameList reading_titles;
  Eigen::Index control_count = 0, state_count = 0;
  std::vector<std::string> warnings{};

  Eigen::Index size() const { return table.values.rows(); }
  Eigen::Index reading_count() const { return std::ssize(reading_titles); }
  auto readings() const { return table.values.leftCols(reading_count()); }
  auto controls() const { return table.values.middleCols(reading_count(), control_count); }
  auto states() const { return table.values.rightCols(state_count); }

  /// Each row's label as a number, with an ISO date as a year. Empty unless all have one.
  std::vector<double> times() const;
};

/// The columns that the setting `key` names.
std::vector<Columns::Wanted> columns_named(const NameList& titles, const std::string& key);

Steps read_steps(const Options& options, std::vector<Columns::Wanted> readings, const NameList& controls = {},
                 const NameList& states = {});

}  // namespace myriad::series
