// A LinearSystem and its rows, in the form that the particle engine takes.
#pragma once
#include "myriad/filters/equations.hpp"
#include "myriad/models/linear.hpp"

namespace myriad::series {

template <int Size>
class LinearParticles {
  using Model = LinearGaussian<Size>;

 public:
  explicit LinearParticles(const LinearSystem& system)
      : equations_(system), origin_(Eigen::VectorXd::Zero(system.start_mean.size())) {}

  Model model() const {
    const LinearSystem& system = equations_.model();
    return {padded_vector(system.start_mean), padded(filters::square_root(system.start_covariance)),
            padded(system.transition), padded(filters::square_root(system.process_noise))};
  }

  typename Model::Control control(const Eigen::VectorXd& values) {
    return padded_vector(equations_.move(origin_, values).mean);
  }

  /// Givens rotations fold each reading into a triangle, and leave over the part that no state could explain.
  typename Model::Measurement measurement(const Eigen::VectorXd& values) {
    const auto& readings = equations_.read(origin_, values);
    const Eigen::Index size = origin_.size();
    Eigen::MatrixXd triangle = Eigen::MatrixXd::Zero(size, size + 1);
    Eigen::VectorXd line(size + 1);
    double constant = 0;
    for (Eigen::Index k = 0; k < readings.misses.size(); ++k) {
      if (std::isnan(readings.misses[k])) continue;
      const double sd = std::sqrt(readings.variances[k]);
      line.head(size) = readings.slopes.col(k) / sd;
      line[size] = readings.misses[k] / sd;
      for (Eigen::Index i = 0; i < size; ++i) {
        if (line[i] == 0) continue;
        const double length = std::hypot(triangle(i, i), line[i]), c = triangle(i, i) / length, s = line[i] / length;
        for (Eigen::Index j = i; j <= size; ++j) {
          const double above = triangle(i, j);
          triangle(i, j) = c * above + s * line[j];
          line[j] = c * line[j] - s * above;
        }
      }
      constant += filters::log_density_of(line[size] * sd, readings.variances[k]);
    }
    return {padded(triangle.leftCols(size)), padded_vector(triangle.col(size)), static_cast<float>(constant)};
  }

 private:
  static typename Model::Vector padded_vector(const Eigen::VectorXd& values) {
    typename Model::Vector vector{};
    std::copy_n(values.data(), values.size(), vector.begin());
    return vector;
  }

  static typename Model::Square padded(const Eigen::MatrixXd& matrix) {
    typename Model::Square square{};
    for (Eigen::Index i = 0; i < matrix.rows(); ++i) square[i] = padded_vector(matrix.row(i).transpose());
    return square;
  }

  filters::LinearEquations equations_;
  Eigen::VectorXd origin_;
};

}  // namespace myriad::series
