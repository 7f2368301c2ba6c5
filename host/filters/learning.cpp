#include "myriad/learning.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "myriad/gaussian_filters.hpp"

namespace myriad {
namespace {

using Eigen::Index, Eigen::MatrixXd, Eigen::VectorXd;
using filters::Gaussian;
using Series = std::vector<SeriesStep>;

/// One place for the product, so that it is compiled once.
MatrixXd times(const MatrixXd& a, const MatrixXd& b) { return a.lazyProduct(b); }

/// What is believed of the states, given the whole series.
struct Path {
  std::vector<Gaussian> states;
  std::vector<MatrixXd> with_next;  ///< The covariance of each state with the next.
  double log_evidence = 0;
};

/// Least squares for a change to `output = slope state + by_control control + offset + noise`, from the expected
/// products of those inputs and of the residual.
class Regression {
 public:
  Regression(Index states, Index controls, Index outputs)
      : inputs_(states + controls + 1), sums_(MatrixXd::Zero(inputs_ + outputs, inputs_ + outputs)) {}

  /// `cross` is the covariance of the residual with the state.
  void add(const Gaussian& state, const VectorXd& control, const Gaussian& residual, const MatrixXd& cross) {
    const Index size = state.mean.size(), outputs = residual.mean.size();
    VectorXd all = VectorXd::Ones(sums_.rows());
    all.head(size) = state.mean;
    all.segment(size, control.size()) = control;
    all.tail(outputs) = residual.mean;
    sums_ += all.lazyProduct(all.transpose());
    sums_.block(0, 0, size, size) += state.covariance;
    sums_.block(inputs_, 0, outputs, size) += cross;
    sums_.block(inputs_, inputs_, outputs, outputs) += residual.covariance;
  }

  /// Changes the terms that are not null.
  void solve(std::string_view what, MatrixXd* slope, MatrixXd* by_control, VectorXd* offset, MatrixXd* noise) const {
    if (!slope && !by_control && !offset && !noise) return;
    const Index outputs = sums_.rows() - inputs_, one = inputs_ - 1;
    VectorXd is_free = VectorXd::Zero(inputs_);
    if (slope) is_free.head(slope->cols()).setOnes();
    if (by_control) is_free.segment(one - by_control->cols(), by_control->cols()).setOnes();
    if (offset) is_free[one] = 1;

    MatrixXd squares = is_free.asDiagonal() * sums_.topLeftCorner(inputs_, inputs_) * is_free.asDiagonal();
    squares.diagonal().array() += 1 - is_free.array();
    const double count = sums_(one, one);
    if (count == 0 || !filters::is_definite(squares)) {
      throw InputError(fmt::format("the series is too short, or varies too little, to learn the {} from", what));
    }
    const MatrixXd products = sums_.bottomLeftCorner(outputs, inputs_) * is_free.asDiagonal();
    const MatrixXd change = filters::divide(products, squares);
    if (slope) *slope += change.leftCols(slope->cols());
    if (by_control) *by_control += change.middleCols(one - by_control->cols(), by_control->cols());
    if (offset) *offset += change.col(one);
    if (noise) {
      // By way of its root, since rounding may leave a singular covariance slightly negative.
      const MatrixXd root =
          filters::square_root(sums_.bottomRightCorner(outputs, outputs) - times(change, products.transpose()));
      *noise = times(root, root.transpose()) / count;
    }
  }

 private:
  Index inputs_;
  MatrixXd sums_;
};

void fit_motion(LinearSystem& system, const Unknowns& unknowns, const Series& series, const Path& path) {
  const MatrixXd& slope = system.transition;
  Regression regression(slope.cols(), system.control.cols(), slope.rows());
  for (std::size_t k = 1; k < series.size(); ++k) {
    const Gaussian &from = path.states[k - 1], &to = path.states[k];
    const MatrixXd& with_next = path.with_next[k - 1];
    const MatrixXd cross = with_next.transpose() - times(slope, from.covariance);
    const Gaussian residual{
        to.mean - times(slope, from.mean) - times(system.control, series[k].control) - system.state_offset,
        to.covariance - times(slope, with_next) - times(cross, slope.transpose())};
    regression.add(from, series[k].control, residual, cross);
  }
  regression.solve("motion", unknowns.transition ? &system.transition : nullptr,
                   unknowns.control ? &system.control : nullptr, unknowns.state_offset ? &system.state_offset : nullptr,
                   unknowns.process_noise ? &system.process_noise : nullptr);
}

void fit_sensor(LinearSystem& system, const Unknowns& unknowns, const Series& series, const Path& path) {
  const Index count = system.sensor.rows();
  const MatrixXd& noise = system.reading_noise;
  Regression regression(system.sensor.cols(), 0, count);
  for (std::size_t k = 0; k < series.size(); ++k) {
    const Gaussian& state = path.states[k];
    const VectorXd is_read = (!series[k].measurement.array().isNaN()).cast<double>();
    if (is_read.sum() == 0) continue;
    // The residual of a missing reading is inferred from those of the others.
    MatrixXd fill = MatrixXd::Identity(count, count);
    if (is_read.sum() < count) fill = filters::divide(noise, is_read.asDiagonal() * noise * is_read.asDiagonal());
    const VectorXd misses = series[k].measurement - times(system.sensor, state.mean) - system.reading_offset;
    const MatrixXd slope = -times(fill, system.sensor), cross = times(slope, state.covariance);
    const Gaussian residual{times(fill, (is_read.array() > 0).select(misses, 0)),
                            times(cross, slope.transpose()) + (noise - times(fill, noise))};
    regression.add(state, {}, residual, cross);
  }
  regression.solve("sensor", unknowns.sensor ? &system.sensor : nullptr, nullptr,
                   unknowns.reading_offset ? &system.reading_offset : nullptr,
                   unknowns.reading_noise ? &system.reading_noise : nullptr);
  if (!filters::is_definite(system.reading_noise)) {
    throw InputError("reading_noise cannot be learnt, as the series fits a reading exactly; give more, or learn less");
  }
}

LinearSystem fitted(LinearSystem system, const Unknowns& unknowns, const Series& series, const Path& path) {
  if (unknowns.start_mean) system.start_mean = path.states.front().mean;
  fit_motion(system, unknowns, series, path);
  fit_sensor(system, unknowns, series, path);
  return system;
}

Path smoothed_path(auto filter, const Series& series) {
  filter.remember();
  filter.update(series.front().measurement);
  for (std::size_t k = 1; k < series.size(); ++k) filter.advance(series[k].control, series[k].measurement);
  Path path;
  for (auto& estimate : filter.smoothed())
    path.states.push_back({std::move(estimate.mean), std::move(estimate.covariance)});
  for (std::size_t k = 1; k < series.size(); ++k) {
    path.with_next.push_back(times(filter.links()[k - 1].gain, path.states[k].covariance));
  }
  path.log_evidence = filter.estimate().log_evidence;
  return path;
}

void check_series(const LinearSystem& system, const Unknowns& unknowns, const Series& series) {
  if (series.empty()) throw InputError("the series is empty, so there is nothing to learn from");
  if (unknowns.control && system.control.cols() == 0)
    throw InputError("control is empty; give a guess to learn it from");
  for (std::size_t k = 0; k < series.size(); ++k) {
    const auto& [control, measurement] = series[k];
    if (measurement.size() != system.sensor.rows() || measurement.array().isInf().any() ||
        (k > 0 && (control.size() != system.control.cols() || !control.allFinite()))) {
      throw InputError(fmt::format("step {} of the series must have {} finite controls, and {} readings, finite or NaN",
                                   k + 1, system.control.cols(), system.sensor.rows()));
    }
  }
}

}  // namespace

LinearSystem learn_from_states(const LinearSystem& guess, const Unknowns& unknowns, const Series& series,
                               const std::vector<VectorXd>& states) {
  LinearSystem system = checked(guess);
  check_series(system, unknowns, series);
  const Index size = system.start_mean.size();
  const auto is_state = [&](const VectorXd& state) { return state.size() == size && state.allFinite(); };
  if (states.size() != series.size() || !std::ranges::all_of(states, is_state)) {
    throw InputError(
        fmt::format("the series needs a state of {} finite numbers for each of its {} steps", size, series.size()));
  }
  Path path;
  path.with_next.assign(states.size(), MatrixXd::Zero(size, size));
  for (const VectorXd& state : states) path.states.push_back({state, MatrixXd::Zero(size, size)});

  // One round is exact, unless some readings of a step are missing. The second mends the rounding of a poor guess.
  for (int round = 0; round < LearningSettings{}.rounds; ++round) {
    const LinearSystem last = std::exchange(system, fitted(system, unknowns, series, path));
    if (round > 0 && system.sensor.isApprox(last.sensor) && system.reading_offset.isApprox(last.reading_offset, 1e-9) &&
        system.reading_noise.isApprox(last.reading_noise, 1e-9)) {
      break;
    }
  }
  return system;
}

LearntSystem learn(const LinearSystem& guess, const Unknowns& unknowns, const Series& series,
                   const LearningSettings& settings) {
  LearntSystem learnt{checked(guess), {}};
  check_series(learnt.system, unknowns, series);
  for (int round = 0;; ++round) {
    const Path path = settings.diffuse ? smoothed_path(InformationFilter(learnt.system, {.diffuse = true}), series)
                                       : smoothed_path(KalmanFilter(learnt.system), series);
    learnt.converged = round > 0 && std::abs(path.log_evidence - learnt.log_evidence.back()) < settings.tolerance;
    learnt.log_evidence.push_back(path.log_evidence);
    if (learnt.converged || round >= settings.rounds) return learnt;
    learnt.system = fitted(learnt.system, unknowns, series, path);
    settings.after_round();
  }
}

}  // namespace myriad
