#pragma once
#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "myriad/grid_filter.hpp"
#include "myriad/particle_filter.hpp"
#include "series/any_filter.hpp"

namespace myriad::series {

/// `Inputs` has `control(vector)` and `measurement(vector)`, which give the model's own types.
template <class Typed, class Inputs>
class Adapted final : public AnyFilter {
  static constexpr bool has_particles = requires(const Typed& filter) { filter.share(); };

 public:
  explicit Adapted(Inputs inputs, const auto&... arguments) : inputs_(std::move(inputs)), filter_(arguments...) {}

  void update(const Eigen::VectorXd& readings) override { filter_.update(inputs_.measurement(readings)); }
  void advance(const Eigen::VectorXd& control, const Eigen::VectorXd& readings) override {
    filter_.advance(inputs_.control(control), inputs_.measurement(readings));
  }
  Belief estimate() const override { return belief_of(filter_.estimate()); }

  void remember(std::size_t steps) override { filter_.remember(steps); }
  Belief smoothed(std::size_t steps_back) const override { return belief_of(filter_.smoothed(steps_back)); }
  void smooth(const std::function<void(const Belief&)>& take) const override {
    if constexpr (has_particles) {
      for (std::size_t back = filter_.remembered() + 1; back > 0; --back) take(smoothed(back - 1));
    } else {
      for (auto& estimate : filter_.smoothed()) take(belief_of(std::move(estimate)));
    }
  }

  std::optional<SharedCloud> share() const override {
    if constexpr (has_particles) return filter_.share();
    return {};
  }

  Eigen::MatrixXf sample(std::size_t at_most) const override {
    if constexpr (has_particles) {
      const auto states = filter_.sample(std::min(filter_.size(), at_most));
      Eigen::MatrixXf columns(sizeof(states[0]) / sizeof(float), states.size());
      std::memcpy(columns.data(), states.data(), states.size() * sizeof(states[0]));
      return columns;
    }
    return {};
  }

  Eigen::ArrayXd cells() const override {
    if constexpr (requires { filter_.belief(); }) return filter_.belief();
    return {};
  }

 private:
  static Belief belief_of(ExactEstimate<Eigen::VectorXd, Eigen::Dynamic> estimate) {
    return {std::move(estimate.mean), std::move(estimate.covariance), estimate.log_evidence, estimate.rejected};
  }

  template <template <class, int> class Kind, class State, int D>
  static Belief belief_of(const Kind<State, D>& estimate) {
    Belief belief{Eigen::VectorXd(D), Eigen::MatrixXd::Map(estimate.covariance.data(), D, D), estimate.log_evidence,
                  estimate.rejected};
    using Number = std::conditional_t<has_particles, float, double>;
    std::ranges::copy(bytes_as<std::array<Number, D>>(estimate.mean), belief.mean.data());
    if constexpr (has_particles) belief.ess = estimate.ess;
    return belief;
  }

  Inputs inputs_;
  Typed filter_;
};

/// As in `adapted<KalmanFilter>(inputs, model)`.
template <template <class> class Typed, class Inputs, class M>
std::unique_ptr<AnyFilter> adapted(Inputs inputs, const M& model, const auto&... settings) {
  return std::make_unique<Adapted<Typed<M>, Inputs>>(std::move(inputs), model, settings...);
}

}  // namespace myriad::series
