#pragma once
#include <Eigen/Core>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/point.hpp"
#include "series/steps.hpp"

namespace myriad::series {

/// A row for each step, and a column for each field.
struct Marginals {
  Eigen::MatrixXd mean, sd;
};

/// A reading that is `scale * field + offset` plus noise, and so can be drawn beside that field.
struct DirectReading {
  Eigen::Index field;
  double scale, offset;
};

/// The belief about a position at one step. A Gaussian filter has neither particles nor cells.
struct Snapshot {
  Eigen::Index row;
  Eigen::Matrix2d covariance;
  std::vector<Point> particles{};
  Eigen::MatrixXd cells{};  ///< The probability of each of the floor's cells, by x and y.
};

struct Run {
  Steps steps;
  NameList fields;
  Eigen::Index missing_readings = 0;
  Marginals filtered{}, smoothed{};  ///< The second is empty unless asked for.
  Eigen::VectorXd log_evidence{};    ///< Of the readings up to each row.
  Eigen::MatrixXd last_covariance{};
  std::map<Eigen::Index, DirectReading> direct_readings{};   ///< By their column.
  std::vector<Snapshot> snapshots{};                         ///< Of the warehouse.
  std::vector<std::pair<std::string, NumberRows>> learnt{};  ///< By their keys under `linear`.
  int learning_rounds = 0;                                   ///< Of EM.
  std::vector<std::size_t> grid_cells{};                     ///< Along each field.
  std::vector<std::string> warnings{};
};

/// Is told the share of a stage's work that is done. It may throw, to stop the run.
using Progress = std::function<void(double share, std::string_view stage)>;

/// Reads the data and runs the filter. Whatever the method cannot take is an InputError that names it.
Run run(
    const Options& options, const Progress& progress = [](double, std::string_view) {});

/// The same for arrays, in place of the file `data`.
Run run(const Options& options, const Arrays& arrays, const Progress& progress);

}  // namespace myriad::series
