#pragma once
#include <Eigen/Core>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "myriad/error.hpp"

namespace myriad {

/// Some columns of a CSV that has a row for each step.
struct Columns {
  static constexpr std::size_t max_rows = 2'000'000;

  struct Wanted {
    std::string title;                      ///< Letter case does not count, and blanks and hyphens match underscores.
    std::string key;                        ///< The setting that names it, for messages.
    std::map<std::string, double> words{};  ///< What its cells may say in place of a number, in lower case.
  };

  std::filesystem::path file;
  std::string label_title;          ///< "row" if the file has no column of labels.
  std::vector<std::string> labels;  ///< Times, dates or names, as they are written.
  std::vector<std::size_t> lines;
  Eigen::MatrixXd values;  ///< A column for each one wanted. NaN is an empty cell.

  Place place(Eigen::Index row) const { return {file, lines[row]}; }
};

/// The labels are those of the column `label`, or if that has no title, of the first one that is not wanted.
Columns read_columns(const std::filesystem::path& file, const std::vector<Columns::Wanted>& wanted,
                     const Columns::Wanted& label);

}  // namespace myriad
