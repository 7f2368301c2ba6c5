// The grid filter, also known as the histogram filter and as Markov localization. Link `myriad_filters`.
#pragma once
#include <cstddef>
#include <vector>

#include "myriad/filters/equations.hpp"
#include "myriad/filters/histogram.hpp"

namespace myriad {

/// Keeps a probability for each cell of a grid, and takes densities at the cells' centres. The move's noise must be
/// Gaussian; the likelihood may be anything. Mass that leaves the grid is lost, and the evidence counts the loss.
template <DifferentiableModel M>
class GridFilter {
  using Equations = filters::Equations<M>;

 public:
  using State = typename Equations::State;
  using Control = typename Equations::Control;
  using Measurement = typename Equations::Measurement;

  explicit GridFilter(const M& model, const GridSettings& settings = {})
      : equations_(model),
        histogram_(
            equations_.start(), settings, [equations = equations_](Eigen::VectorXd& x) { equations.wrap(x); },
            usual_move()) {}

  /// Changes to a model count from the next call on. A `LinearSystem` is constant.
  auto& model() { return equations_.model(); }

  void predict(const Control& control = {}) {
    histogram_.predict(move_by(control));
    rejected_ = false;
  }

  void update(const Measurement& measurement) {
    rejected_ = !histogram_.update([&](const Eigen::VectorXd& x) { return equations_.log_likelihood(x, measurement); });
  }

  void advance(const Control& control, const Measurement& measurement) {
    predict(control);
    update(measurement);
  }

  filters::EstimateOf<M> step(const Control& control, const Measurement& measurement) {
    advance(control, measurement);
    return estimate();
  }

  filters::EstimateOf<M> step(const Measurement& measurement) requires filters::MayLackControl<M> {
    return step({}, measurement);
  }

  filters::EstimateOf<M> estimate() const {
    const filters::Gaussian moments = histogram_.moments();
    return {Equations::state(moments.mean), moments.covariance, histogram_.log_evidence(), rejected_};
  }

  const std::vector<GridAxis>& axes() const { return histogram_.axes(); }
  /// The cells' probabilities, which sum to 1. The last axis runs fastest.
  const Eigen::ArrayXd& belief() const { return histogram_.mass(); }
  /// The share of the belief that has left the grid since the start.
  double lost() const { return histogram_.lost(); }

  /// From now on, keeps what it takes to look so many predicts back: 16 bytes a cell for each.
  void remember(std::size_t lag = filters::every_step) { histogram_.remember(lag); }
  std::size_t remembered() const { return histogram_.remembered(); }
  /// The state so many predicts ago, given all measurements so far.
  filters::EstimateOf<M> smoothed(std::size_t steps_back) const { return path(steps_back).front(); }
  /// Every remembered state and the present one, oldest first.
  std::vector<filters::EstimateOf<M>> smoothed() const { return path(remembered()); }

 private:
  filters::Histogram::Move move_by(const Control& control) const {
    return [equations = equations_, control](const Eigen::VectorXd& from, filters::Gaussian& to) mutable {
      const auto& move = equations.move(from, control);
      to.mean = move.mean;
      to.covariance = move.noise;
    };
  }

  /// Empty where the noise may depend on a control.
  filters::Histogram::Move usual_move() const {
    if constexpr (std::same_as<M, LinearSystem>) {
      return move_by(Control::Zero(equations_.model().control.cols()));
    } else if constexpr (std::same_as<Control, NoControl>) {
      return move_by({});
    } else {
      return {};
    }
  }

  std::vector<filters::EstimateOf<M>> path(std::size_t steps) const {
    return filters::estimates_of<M>(histogram_.smooth(steps), histogram_.log_evidence());
  }

  Equations equations_;
  filters::Histogram histogram_;
  bool rejected_ = false;
};

}  // namespace myriad
