#pragma once
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "myriad/cloud_storage.hpp"
#include "myriad/engine/executors.hpp"
#include "myriad/engine/threads.hpp"
#include "myriad/estimate.hpp"
#include "myriad/filter_settings.hpp"

namespace myriad {

inline constexpr std::size_t max_filters = 65'535;

/// Many particle filters that take the same controls and measurements, in one launch: for likelihood surfaces and
/// parameter search. On the CPU each gives the very bits that a `ParticleFilter` with its model and seed would.
template <Model M>
class FilterBank {
  static_assert(engine::runs_in_banks<M>, "a FilterBank takes states of up to 8 fields");

 public:
  using Control = ControlOf<M>;
  using Measurement = typename M::Measurement;

  /// One filter for each model, with `settings.particles` each. Without `seeds` they count up from `settings.seed`.
  /// Equal seeds give all filters the same noise, and so a smoother likelihood surface.
  explicit FilterBank(const std::vector<M>& models, const FilterSettings& settings = {.particles = 1024},
                      std::span<const std::uint64_t> seeds = {})
      : settings_(settings),
        members_(members(models, settings, seeds)),
        device_(&device_for(settings.backend)),
        on_device_(*device_, members_),
        current_(*device_, size()),
        next_(*device_, size()) {
    check(settings);
    require_memory(*device_, 2 * next_.growth_for(settings.particles),
                   "particles: " + std::to_string(size()) + " filters of " + std::to_string(settings.particles));
    run(engine::Motion::initial, {}, nullptr);
  }

  std::size_t size() const { return members_.size(); }
  const Device& device() const { return *device_; }

  void predict(const Control& control = {}) { run(engine::Motion::model, control, nullptr); }
  void update(const Measurement& measurement) { run(engine::Motion::none, {}, &measurement); }
  void advance(const Control& control, const Measurement& measurement) {
    run(engine::Motion::model, control, &measurement);
  }

  /// Waits for the queued work. They are in the order of the models.
  std::vector<Estimate<StateOf<M>>> estimates() const {
    std::vector<Estimate<StateOf<M>>> estimates(size());
    std::ranges::transform(copy_to_host(*device_, current_.cloud().summary, size()), estimates.begin(),
                           Estimate<StateOf<M>>::from);
    return estimates;
  }

 private:
  static std::vector<engine::Member<M>> members(const std::vector<M>& models, const FilterSettings& settings,
                                                std::span<const std::uint64_t> seeds) {
    if (models.empty() || models.size() > max_filters || (!seeds.empty() && seeds.size() != models.size()))
      throw InputError("a bank takes 1 to 65,535 models, and a seed for each or none");
    std::vector<engine::Member<M>> members;
    members.reserve(models.size());
    for (std::size_t k = 0; k < models.size(); ++k)
      members.push_back({models[k], seeds.empty() ? settings.seed + k : seeds[k]});
    return members;
  }

  void run(engine::Motion motion, const Control& control, const Measurement* measurement) {
    const auto count = static_cast<std::uint32_t>(settings_.particles);
    const engine::Pass<M> pass{.model = members_.front().model,
                               .draws = {settings_.resampling, count, {0, passes_++}},
                               .resample_below = ess_to_resample(settings_),
                               .motion = motion,
                               .control = control,
                               .measures = measurement != nullptr,
                               .adds_evidence = measurement != nullptr,
                               .measurement = measurement ? *measurement : Measurement{}};
    launch(pass, current_.cloud(), next_.resize(count));
    std::swap(current_, next_);
  }

  void launch(const engine::Pass<M>& pass, const engine::CloudOf<M>& in, const engine::CloudOf<M>& out) const {
#if MYRIAD_CUDA
    if (device_->backend() == Backend::cuda) return engine::CudaExecutor<M>{}.run(pass, on_device_.span(), in, out);
#endif
    engine::parallel_for(thread_count(settings_.threads), size(), [&](std::uint32_t k) {
      engine::CpuExecutor<M>{1}.run(members_[k].own(pass), in.of_filter(k), out.of_filter(k));
    });
  }

  FilterSettings settings_;
  std::vector<engine::Member<M>> members_;
  const Device* device_;
  Buffer<engine::Member<M>> on_device_;
  engine::CloudStorage<dimension<M>> current_, next_;
  std::uint32_t passes_ = 0;
};

}  // namespace myriad
