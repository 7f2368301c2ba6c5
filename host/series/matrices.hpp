// Between the matrices of settings and those of Eigen.
#pragma once
#include <fmt/core.h>

#include <Eigen/Core>

#include "myriad/error.hpp"
#include "settings/setting.hpp"

namespace myriad::series {

inline Eigen::MatrixXd matrix_of(const NumberRows& rows) {
  Eigen::MatrixXd matrix(rows.size(), rows.empty() ? 0 : rows[0].size());
  for (Eigen::Index i = 0; i < matrix.rows(); ++i)
    for (Eigen::Index j = 0; j < matrix.cols(); ++j) matrix(i, j) = rows[i].at(j);
  return matrix;
}

/// From one row or one column.
inline Eigen::VectorXd vector_of(const NumberRows& rows, std::string_view key) {
  const Eigen::MatrixXd matrix = matrix_of(rows);
  if (matrix.rows() > 1 && matrix.cols() > 1)
    throw InputError(fmt::format("{} is {} x {}; give one list of numbers", key, matrix.rows(), matrix.cols()));
  return Eigen::VectorXd::Map(matrix.data(), matrix.size());
}

inline NumberRows rows_of(const Eigen::MatrixXd& matrix) {
  NumberRows rows(matrix.rows());
  for (Eigen::Index i = 0; i < matrix.rows(); ++i)
    for (Eigen::Index j = 0; j < matrix.cols(); ++j) rows[i].push_back(matrix(i, j));
  return rows;
}

/// Refuses a list that does not have one item for each of something, such as "field of the state".
inline void check_count(std::string_view key, std::size_t count, std::size_t wanted, std::string_view each) {
  if (count == wanted) return;
  throw InputError(
      fmt::format("{} has {} item{}; give {}, one for each {}", key, count, count == 1 ? "" : "s", wanted, each));
}

}  // namespace myriad::series
