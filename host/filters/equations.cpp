#include "myriad/filters/equations.hpp"

#include <fmt/core.h>

#include <string_view>

namespace myriad {
namespace {

using Eigen::Index, Eigen::MatrixXd, Eigen::VectorXd;

void check_matrix(std::string_view name, const MatrixXd& matrix, Index rows, Index columns, std::string_view why) {
  if (matrix.rows() != rows || matrix.cols() != columns) {
    throw InputError(
        fmt::format("{} is {} x {}; it must be {} x {}, {}", name, matrix.rows(), matrix.cols(), rows, columns, why));
  }
  if (!matrix.allFinite()) throw InputError(fmt::format("{} holds a number that is not finite", name));
}

void check_covariance(std::string_view name, MatrixXd& matrix, Index size, std::string_view why) {
  check_matrix(name, matrix, size, size, why);
  const VectorXd sd = matrix.diagonal().cwiseAbs().cwiseSqrt();
  const auto is_near = [&](const MatrixXd& other) {
    return ((matrix - other).array().abs() <= 1e-6 * sd.lazyProduct(sd.transpose()).array()).all();
  };
  if (!is_near(matrix.transpose())) throw InputError(fmt::format("{} is not symmetric, as a covariance must be", name));
  matrix = ((matrix + matrix.transpose()) / 2).eval();
  const MatrixXd root = filters::square_root(matrix);
  if (!is_near(root.lazyProduct(root.transpose()))) {
    throw InputError(fmt::format(
        "{} is not positive definite or semidefinite: it has a negative variance, or correlations that are too strong",
        name));
  }
}

void check_length(std::string_view name, Index length, Index wanted) {
  if (length != wanted)
    throw InputError(fmt::format("the {} has {} numbers; the system takes {}", name, length, wanted));
}

}  // namespace

LinearSystem checked(LinearSystem system) {
  const Index size = system.start_mean.size(), readings = system.sensor.rows();
  if (size == 0) throw InputError("start_mean is empty; give a number for each field of the state");
  if (readings == 0) throw InputError("sensor is empty; give a row for each reading");
  if (system.control.size() == 0) system.control.resize(size, 0);
  if (system.state_offset.size() == 0) system.state_offset.setZero(size);
  if (system.reading_offset.size() == 0) system.reading_offset.setZero(readings);

  const std::string_view by_state = "to match the length of start_mean", by_sensor = "to match the rows of sensor";
  check_matrix("start_mean", system.start_mean, size, 1, by_state);
  check_covariance("start_covariance", system.start_covariance, size, by_state);
  check_matrix("transition", system.transition, size, size, by_state);
  check_matrix("control", system.control, size, system.control.cols(), by_state);
  check_matrix("state_offset", system.state_offset, size, 1, by_state);
  check_covariance("process_noise", system.process_noise, size, by_state);
  check_matrix("sensor", system.sensor, readings, size, by_state);
  check_matrix("reading_offset", system.reading_offset, readings, 1, by_sensor);
  check_covariance("reading_noise", system.reading_noise, readings, by_sensor);
  if (!filters::is_definite(system.reading_noise)) {
    throw InputError("reading_noise is not positive definite; give each reading some noise of its own");
  }
  return system;
}

namespace filters {

Start start_from(const VectorXd& mean, MatrixXd slopes, const bool* is_uniform, const VectorXd& shifted) {
  if (!mean.allFinite() || !slopes.allFinite()) throw InputError("the model's initial is not finite");
  VectorXd widths = VectorXd::Zero(mean.size());
  bool is_box = true;
  for (Index k = 0; k < slopes.cols(); ++k) {
    if (!is_uniform[k]) continue;
    is_box = is_box && (slopes.col(k).array() != 0).count() <= 1 && widths.dot(slopes.col(k)) == 0;
    widths += slopes.col(k);
    slopes.col(k).setZero();
  }
  for (Index d = 0; d < mean.size(); ++d) {
    const double bend = shifted[d] - mean[d] - (uniform_probe - 0.5) * widths[d];
    is_box = is_box && std::abs(bend) <= 1e-9 * (std::abs(widths[d]) + std::abs(mean[d])) &&
             (widths[d] == 0 || slopes.row(d).isZero(0));
  }
  if (!is_box) {
    throw InputError(
        "the model's initial bends or mixes uniform() draws; make such a field low + width * uniform(), or use the "
        "particle filter");
  }
  return {{mean, slopes.lazyProduct(slopes.transpose())}, widths.cwiseAbs()};
}

Gaussian gaussian(const Start& start) {
  if (start.uniform_width.isZero(0)) return {start.mean, start.covariance};
  throw InputError(
      "the model's initial draws uniform(), but this filter needs normal(); use the grid or particle filter");
}

LinearEquations::LinearEquations(const LinearSystem& system)
    : system_(checked(system)), move_{system_.start_mean, system_.transition, system_.process_noise} {
  decorrelate(system_.reading_offset);
}

Start LinearEquations::start() const {
  return {{system_.start_mean, system_.start_covariance}, VectorXd::Zero(system_.start_mean.size())};
}

const LocalMove<Eigen::Dynamic>& LinearEquations::move(const State& x, const Control& control) {
  check_length("control", control.size(), system_.control.cols());
  move_.mean.noalias() = system_.transition.lazyProduct(x) + system_.state_offset;
  if (control.size() > 0) move_.mean.noalias() += system_.control.lazyProduct(control);
  return move_;
}

// Each reading is freed of what the noise of those before it explains: R = L D L'.
void LinearEquations::decorrelate(const Measurement& measurement) {
  const Index count = measurement.size();
  MatrixXd noise = system_.reading_noise;
  readings_ = {VectorXd::Zero(count), system_.sensor.transpose(), VectorXd::Zero(count)};
  shares_.setZero(count, count);
  for (Index k = 0; k < count; ++k) {
    if (std::isnan(measurement[k])) continue;
    readings_.variances[k] = noise(k, k);
    for (Index later = k + 1; later < count; ++later) {
      const double share = shares_(later, k) = noise(later, k) / noise(k, k);
      noise.col(later) -= share * noise.col(k);
      readings_.slopes.col(later) -= share * readings_.slopes.col(k);
    }
  }
  prepared_for_ = measurement;
}

const LocalReadings<Eigen::Dynamic, Eigen::Dynamic>& LinearEquations::read(const State& x,
                                                                           const Measurement& measurement) {
  check_length("measurement", measurement.size(), prepared_for_.size());
  if ((measurement.array().isNaN() != prepared_for_.array().isNaN()).any()) decorrelate(measurement);
  for (Index k = 0; k < measurement.size(); ++k) {
    if (std::isinf(measurement[k])) throw InputError(fmt::format("reading {} is infinite", k + 1));
    double miss = measurement[k] - system_.reading_offset[k] - system_.sensor.row(k).dot(x);
    for (Index earlier = 0; earlier < k; ++earlier) {
      if (shares_(k, earlier) != 0) miss -= shares_(k, earlier) * readings_.misses[earlier];
    }
    readings_.misses[k] = miss;
  }
  return readings_;
}

double LinearEquations::log_likelihood(const State& x, const Measurement& measurement) {
  const auto& readings = read(x, measurement);
  double sum = 0;
  for (Index k = 0; k < measurement.size(); ++k) {
    if (!std::isnan(measurement[k])) sum += log_density_of(readings.misses[k], readings.variances[k]);
  }
  return sum;
}

}  // namespace filters
}  // namespace myriad
