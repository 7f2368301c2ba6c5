#pragma once
#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "myriad/annealing.hpp"
#include "myriad/buffer.hpp"
#include "myriad/cloud_storage.hpp"
#include "myriad/engine/combine.hpp"
#include "myriad/engine/executors.hpp"
#include "myriad/estimate.hpp"
#include "myriad/filter_settings.hpp"
#include "myriad/lineage.hpp"
#include "myriad/model.hpp"

namespace myriad {

/// One round of annealing (Deutscher and Reid 2005).
template <class State>
struct AnnealingLayer {
  State diffusion{};      ///< The standard deviation of the noise added to each field.
  double survival = 0.5;  ///< The ESS to leave, as a share of the count.
  double spread = 0;      ///< Further noise has the cloud's own covariance, times the square of this.
  double crossover = 0;   ///< The chance that a particle takes one of its parts from a second parent.
  /// Which part each field belongs to, counted from 1. Fields of part 0 always stay together.
  std::array<std::uint8_t, sizeof(State) / sizeof(float)> parts{};
};

/// A bootstrap particle filter. The particles stay on the back end; on a GPU, calls that return nothing only queue
/// their work. Link the model's executors with the CMake function `myriad_add_model`.
template <Model M>
class ParticleFilter {
 public:
  using State = StateOf<M>;
  using Control = ControlOf<M>;
  using Measurement = typename M::Measurement;

  explicit ParticleFilter(const M& model, const FilterSettings& settings = {})
      : model_(model),
        settings_(settings),
        device_(&device_for(settings.backend)),
        threads_(thread_count(settings.threads)),
        current_(*device_),
        next_(*device_),
        lineage_(*device_),
        sample_(*device_),
        factor_(*device_) {
    restart(settings.particles);
  }

  /// Changes to the model count from the next call on.
  M& model() { return model_; }
  const Device& device() const { return *device_; }
  std::size_t size() const { return cloud().count; }

  /// Forgets everything, and draws `particles` from the model's `initial`.
  void restart(std::size_t particles) {
    resample_to(particles);
    run(make_pass(engine::Motion::initial));
  }

  void predict(const Control& control = {}) {
    auto pass = make_pass(engine::Motion::model);
    pass.control = control;
    run(pass);
  }

  void update(const Measurement& measurement) { run(make_pass(engine::Motion::none, measurement)); }

  /// `predict` and `update`, fused into one pass.
  void advance(const Control& control, const Measurement& measurement) {
    auto pass = make_pass(engine::Motion::model, measurement);
    pass.control = control;
    run(pass);
  }

  Estimate<State> step(const Control& control, const Measurement& measurement) {
    advance(control, measurement);
    return estimate();
  }

  Estimate<State> step(const Measurement& measurement) requires std::same_as<Control, NoControl> {
    return step({}, measurement);
  }

  /// Makes the next pass start by resampling to this count, whatever the ESS.
  void resample_to(std::size_t particles) {
    FilterSettings wanted = settings_;
    wanted.particles = particles;
    check(wanted);
    if (const std::size_t growth = current_.growth_for(particles) + next_.growth_for(particles); growth > 0) {
      require_memory(*device_, growth, "particles: " + std::to_string(particles) + " particles");
    }
    settings_ = wanted;
    must_resample_ = true;
  }

  /// Resamples, diffuses, and weighs by the likelihood raised to the power, at most 1, that leaves the layer's ESS.
  /// Returns that power. Annealing is a search, not inference: it adds nothing to the evidence.
  double anneal(const Measurement& measurement, const AnnealingLayer<State>& layer) {
    engine::check_survival(layer.survival);
    diffuse_and_weigh(measurement, layer);
    double applied = 1;
    const auto survival_at = [&](double exponent) {
      if (exponent != applied) temper(exponent / std::exchange(applied, exponent));
      return summary().ess / size();
    };
    const bool is_mild = survival_at(1) >= layer.survival;
    const double guess = is_mild ? 1 : engine::guess_exponent(*device_, cloud().log2_weight, size(), layer.survival);
    return engine::find_exponent(survival_at, layer.survival, guess);
  }

  /// Waits for the queued work.
  Estimate<State> estimate() const { return Estimate<State>::from(summary()); }

  /// From now on, keeps the clouds of so many predictions, for looking back.
  void remember(std::size_t steps) {
    const std::size_t each = engine::CloudStorage<dimension<M>>(*device_).growth_for(settings_.particles);
    require_memory(*device_, std::min(steps, SIZE_MAX / each) * each,
                   "lag: " + std::to_string(steps) + " steps of " + std::to_string(settings_.particles) + " particles");
    lineage_.set_depth(steps);
  }

  /// How many steps back `smoothed` and `sample` can look now.
  std::size_t remembered() const { return lineage_.steps(); }

  /// Fixed-lag smoothing: the state so many predictions ago, given all measurements. The mean and the covariance are
  /// those of the ancestors of some draws; the further back, the fewer distinct ones are left.
  Estimate<State> smoothed(std::size_t steps_back, std::size_t draws = 1 << 14) const {
    auto last = summary();
    if (steps_back == 0) return Estimate<State>::from(last);
    const auto states = sample(std::clamp<std::size_t>(draws, 1, size()), steps_back);
    const auto centre = bytes_as<FieldsOf<M>>(states.front());
    engine::Moments<double, dimension<M>> moments{};
    for (const State& state : states) {
      std::array<double, dimension<M>> offset;
      std::ranges::copy(offset_from(centre, state), offset.begin());
      moments.add(1, offset);
    }
    engine::describe(model_, centre, moments, last);
    return Estimate<State>::from(last);
  }

  /// `count` equally weighted draws from the belief, in the cloud's order, or their ancestors so many predictions ago.
  /// Taking them changes nothing.
  std::vector<State> sample(std::size_t count, std::size_t steps_back = 0) const {
    if (count == 0) return {};
    check({.particles = count});
    const engine::Draws draws{Resampling::systematic, static_cast<std::uint32_t>(count), {settings_.seed, passes_}};
    State* const states = sample_.resize(count);
    on_back_end([&](auto executor) { executor.sample(cloud(), draws, lineage_.links(steps_back), states); });
    return copy_to_host(*device_, states, count);
  }

  /// The particles' arrays, in the device's memory. They are valid until the next pass.
  const engine::CloudOf<M>& cloud() const { return current_.cloud(); }

  /// The same arrays, to keep. While they are kept, the filter goes on in new memory.
  SharedCloud share() const { return current_.share(); }

 private:
  engine::Pass<M> make_pass(engine::Motion motion) const {
    const auto count = static_cast<std::uint32_t>(settings_.particles);
    return {.model = model_,
            .draws = {settings_.resampling, count, {settings_.seed, passes_}},
            .resample_below = must_resample_ ? HUGE_VAL : ess_to_resample(settings_),
            .motion = motion};
  }

  engine::Pass<M> make_pass(engine::Motion motion, const Measurement& measurement) const {
    auto pass = make_pass(motion);
    pass.measures = pass.adds_evidence = true;
    pass.measurement = measurement;
    return pass;
  }

  FieldsOf<M> offset_from(const FieldsOf<M>& centre, const State& state) const {
    auto fields = bytes_as<FieldsOf<M>>(state);
    for (int d = 0; d < dimension<M>; ++d) fields[d] -= centre[d];
    return wrap(model_, fields);
  }

  /// Draws from the belief, as offsets from its mean.
  std::vector<float> offsets(std::size_t count) const {
    const FieldsOf<M> mean = summary().mean;
    std::vector<float> offsets;
    for (const State& state : sample(count)) {
      const FieldsOf<M> fields = offset_from(mean, state);
      offsets.insert(offsets.end(), fields.begin(), fields.end());
    }
    return offsets;
  }

  void diffuse_and_weigh(const Measurement& measurement, const AnnealingLayer<State>& layer) {
    factor_.assign(engine::diffusion_factor(bytes_as<FieldsOf<M>>(layer.diffusion), layer.spread,
                                            offsets(layer.spread == 0 ? 0 : 64 + 4 * dimension<M>)));
    must_resample_ = true;
    auto pass = make_pass(engine::Motion::diffusion, measurement);
    pass.diffusion = {factor_.span().data, static_cast<float>(layer.crossover), layer.parts,
                      layer.crossover > 0 ? std::ranges::max(layer.parts) : 0};
    pass.adds_evidence = false;
    run(pass);
  }

  void temper(double power) {
    auto pass = make_pass(engine::Motion::none);
    pass.resample_below = 0;
    pass.tempering = static_cast<float>(power);
    run(pass);
  }

  void run(const engine::Pass<M>& pass) {
    const auto& out = next_.resize(pass.draws.count);
    on_back_end([&](auto executor) { executor.run(pass, cloud(), out); });
    std::swap(current_, next_);
    lineage_.keep(next_, pass);
    must_resample_ = false;
    ++passes_;
  }

  void on_back_end(auto work) const {
#if MYRIAD_CUDA
    if (device_->backend() == Backend::cuda) return work(engine::CudaExecutor<M>{});
#endif
    work(engine::CpuExecutor<M>{threads_});
  }

  engine::Summary<dimension<M>> summary() const {
    engine::Summary<dimension<M>> copy;
    device_->copy(&copy, cloud().summary, sizeof copy);
    return copy;
  }

  M model_;
  FilterSettings settings_;
  const Device* device_;
  int threads_;
  engine::CloudStorage<dimension<M>> current_, next_;
  engine::Lineage<dimension<M>> lineage_;
  mutable Buffer<State> sample_;
  Buffer<float> factor_;
  std::uint32_t passes_ = 0;
  bool must_resample_ = false;
};

}  // namespace myriad
