#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "baseline.hpp"
#include "myriad/models/beacon_robot.hpp"
#include "myriad/models/lidar_robot.hpp"

namespace myriad::bench {
namespace {

template <class M>
class ScalarFilter final : public Baseline<M> {
 public:
  ScalarFilter(const M& model, std::uint32_t count, std::uint64_t seed)
      : model_(model), noise_{seed}, count_(count), states_(count), next_(count), weights_(count) {
    for (std::uint32_t i = 0; i < count_; ++i) {
      Random<float> random(noise_, i, count_);
      states_[i] = model_.initial(random);
    }
  }

  [[gnu::flatten]] FieldsOf<M> step(const ControlOf<M>& control, const typename M::Measurement& measurement) override {
    ++noise_.pass;
    for (std::uint32_t i = 0; i < count_; ++i) {
      Random<float> random(noise_, i, count_);
      states_[i] = model_.move(states_[i], control, random);
      weights_[i] = model_.log_likelihood(states_[i], measurement);
    }

    const float top = *std::max_element(weights_.begin(), weights_.end());
    double total = 0;
    std::array<double, dimension<M>> sums{};
    for (std::uint32_t i = 0; i < count_; ++i) {
      total += weights_[i] = std::exp(weights_[i] - top);
      for (int d = 0; d < dimension<M>; ++d) sums[d] += weights_[i] * bytes_as<FieldsOf<M>>(states_[i])[d];
    }

    const double stride = total / count_, offset = Random<float>(noise_, count_, count_).uniform();
    double reached = weights_[0];
    for (std::uint32_t j = 0, i = 0; j < count_; ++j) {
      while (reached <= (j + offset) * stride && i + 1 < count_) reached += weights_[++i];
      next_[j] = states_[i];
    }
    states_.swap(next_);

    FieldsOf<M> mean;
    for (int d = 0; d < dimension<M>; ++d) mean[d] = static_cast<float>(sums[d] / total);
    return mean;
  }

 private:
  M model_;
  Noise noise_;
  std::uint32_t count_;
  std::vector<StateOf<M>> states_, next_;
  std::vector<float> weights_;
};

}  // namespace

template <class M>
std::unique_ptr<Baseline<M>> make_scalar_filter(const M& model, std::uint32_t particles, std::uint64_t seed) {
  return std::make_unique<ScalarFilter<M>>(model, particles, seed);
}

template std::unique_ptr<Baseline<BeaconRobot>> make_scalar_filter(const BeaconRobot&, std::uint32_t, std::uint64_t);
template std::unique_ptr<Baseline<LidarRobot>> make_scalar_filter(const LidarRobot&, std::uint32_t, std::uint64_t);

}  // namespace myriad::bench
