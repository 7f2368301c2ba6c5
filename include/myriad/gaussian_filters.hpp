// The Kalman, extended Kalman and information filters, with their smoother. Link `myriad_filters`.
#pragma once
#include <cstddef>
#include <deque>
#include <utility>
#include <vector>

#include "myriad/filters/equations.hpp"

namespace myriad {
namespace filters {

/// Linearizes a model at the mean of a Gaussian belief, which `Form` holds.
template <class M, class Form, bool OnlyLinear = false>
class GaussianFilter {
 public:
  using State = typename Equations<M>::State;
  using Control = typename Equations<M>::Control;
  using Measurement = typename Equations<M>::Measurement;

  /// Changes to a model count from the next call on. A `LinearSystem` is constant.
  auto& model() { return equations_.model(); }

  void predict(const Control& control = {}) {
    const auto& move = equations_.move(form_.mean, control);
    if (!std::isfinite(move.mean.sum() + move.slope.sum() + move.noise.sum())) {
      throw InputError("the move has no finite value and slope at the mean; check the control and the model");
    }
    if (lag_ == 0) {
      form_.predict(move, nullptr);
    } else {
      BackLink link;
      form_.predict(move, &link);
      links_.push_back(std::move(link));
      remember(lag_);
    }
    equations_.wrap(form_.mean);
  }

  void update(const Measurement& measurement) {
    const auto& readings = equations_.read(form_.mean, measurement);
    prior_mean_ = form_.mean;
    for (Eigen::Index k = 0; k < readings.misses.size(); ++k) {
      if (std::isnan(readings.misses[k])) continue;
      slope_ = readings.slopes.col(k);
      // The readings before this one have moved the mean from where the model was linearized.
      const double miss = readings.misses[k] - slope_.dot(form_.mean - prior_mean_);
      log_evidence_ += form_.update(miss, slope_, readings.variances[k]);
    }
    equations_.wrap(form_.mean);
  }

  void advance(const Control& control, const Measurement& measurement) {
    predict(control);
    update(measurement);
  }

  EstimateOf<M> step(const Control& control, const Measurement& measurement) {
    advance(control, measurement);
    return estimate();
  }

  EstimateOf<M> step(const Measurement& measurement) requires MayLackControl<M> { return step({}, measurement); }

  EstimateOf<M> estimate() const { return {Equations<M>::state(form_.mean), form_.covariance(), log_evidence_}; }

  /// From now on, keeps what it takes to look so many predicts back.
  void remember(std::size_t lag = every_step) {
    lag_ = lag;
    while (links_.size() > lag) links_.pop_front();
  }

  std::size_t remembered() const { return links_.size(); }

  /// The state so many predicts ago, given all measurements so far.
  EstimateOf<M> smoothed(std::size_t steps_back) const { return path(steps_back).front(); }
  /// Every remembered state and the present one, oldest first.
  std::vector<EstimateOf<M>> smoothed() const { return path(remembered()); }

  /// One for each remembered predict, oldest first.
  const std::deque<BackLink>& links() const { return links_; }

 protected:
  explicit GaussianFilter(const M& model, auto... options)
      : equations_(model), form_(gaussian(equations_.start()), options...) {}

  const Form& form() const { return form_; }

 private:
  std::vector<EstimateOf<M>> path(std::size_t steps) const {
    const Wrap wrap = [this](Eigen::VectorXd& x) { equations_.wrap(x); };
    return estimates_of<M>(smooth(links_, {form_.mean, form_.covariance()}, steps, wrap), log_evidence_);
  }

  Equations<M, OnlyLinear> equations_;
  Form form_;
  Vector<Equations<M>::size> prior_mean_, slope_;
  double log_evidence_ = 0;
  std::size_t lag_ = 0;
  std::deque<BackLink> links_;
};

template <class M, bool OnlyLinear>
using CovarianceFilter = GaussianFilter<M, CovarianceForm<Equations<M>::size>, OnlyLinear>;

}  // namespace filters

/// The exact filter for a linear model with Gaussian noise. A nonlinear one fails to compile.
template <GaussianModel M>
class KalmanFilter : public filters::CovarianceFilter<M, true> {
 public:
  explicit KalmanFilter(const M& model) : KalmanFilter::GaussianFilter(model) {}
};

/// The Kalman filter on a model that it linearizes, in its state and its noise, at each step's mean.
template <GaussianModel M>
class ExtendedKalmanFilter : public filters::CovarianceFilter<M, false> {
 public:
  explicit ExtendedKalmanFilter(const M& model) : ExtendedKalmanFilter::GaussianFilter(model) {}
};

struct InformationSettings {
  /// Starts knowing nothing. The readings that first pin the state down then add nothing to the evidence.
  bool diffuse = false;
};

/// The extended Kalman filter in square-root information form. It can know nothing of a state, but never everything.
template <GaussianModel M>
class InformationFilter : public filters::GaussianFilter<M, filters::InformationForm> {
 public:
  explicit InformationFilter(const M& model, const InformationSettings& settings = {})
      : InformationFilter::GaussianFilter(model, settings.diffuse) {}

  /// The inverse of the covariance.
  Eigen::MatrixXd information() const { return this->form().information(); }
};

}  // namespace myriad
