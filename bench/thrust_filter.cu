// As a careful Thrust user would write it: fused functors, no allocation in a step, no needless waiting.
#include <thrust/binary_search.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/transform_reduce.h>

#include "baseline.hpp"
#include "myriad/models/beacon_robot.hpp"
#include "myriad/models/lidar_robot.hpp"

namespace myriad::bench {
namespace {

template <class T>
T* raw(thrust::device_vector<T>& values) {
  return thrust::raw_pointer_cast(values.data());
}

/// Thrust asks for one scratch array a call, so one that is kept serves them all.
struct Scratch {
  using value_type = char;
  thrust::device_vector<char> bytes;

  char* allocate(std::ptrdiff_t size) {
    if (static_cast<std::size_t>(size) > bytes.size()) bytes.resize(size);
    return raw(bytes);
  }
  void deallocate(char* /*memory*/, std::size_t /*size*/) {}
};

/// The states, one array a field.
template <class M>
struct States {
  float* fields;
  std::size_t count;

  __host__ __device__ FieldsOf<M> at(std::uint32_t i) const {
    FieldsOf<M> state;
    for (int d = 0; d < dimension<M>; ++d) state[d] = fields[d * count + i];
    return state;
  }
  __host__ __device__ void set(std::uint32_t i, const StateOf<M>& state) const {
    for (int d = 0; d < dimension<M>; ++d) fields[d * count + i] = bytes_as<FieldsOf<M>>(state)[d];
  }
};

template <class M>
struct Start {
  M model;
  Noise noise;
  States<M> to;

  __host__ __device__ void operator()(std::uint32_t i) const {
    Random<float> random(noise, i, to.count);
    to.set(i, model.initial(random));
  }
};

template <class M>
struct Advance {
  M model;
  Noise noise;
  ControlOf<M> control;
  typename M::Measurement measurement;
  States<M> from, to;
  const std::uint32_t* ancestors;
  float* log_weights;

  __host__ __device__ void operator()(std::uint32_t i) const {
    Random<float> random(noise, i, to.count);
    const auto state = model.move(bytes_as<StateOf<M>>(from.at(ancestors[i])), control, random);
    to.set(i, state);
    log_weights[i] = model.log_likelihood(state, measurement);
  }
};

struct Larger {
  __host__ __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

struct Weight {
  float top;
  __host__ __device__ double operator()(float log_weight) const { return expf(log_weight - top); }
};

template <class M>
struct Sums {
  float weight;
  FieldsOf<M> weighted;

  __host__ __device__ Sums operator+(Sums other) const {
    other.weight += weight;
    for (int d = 0; d < dimension<M>; ++d) other.weighted[d] += weighted[d];
    return other;
  }
};

template <class M>
struct Weighted {
  States<M> states;
  const float* log_weights;
  float top;

  __host__ __device__ Sums<M> operator()(std::uint32_t i) const {
    Sums<M> sums{expf(log_weights[i] - top), states.at(i)};
    for (float& field : sums.weighted) field *= sums.weight;
    return sums;
  }
};

struct Target {
  const double* total;
  double offset, share;
  __host__ __device__ double operator()(std::uint32_t j) const { return (j + offset) * share * *total; }
};

template <class M>
class ThrustFilter final : public Baseline<M> {
 public:
  ThrustFilter(const M& model, std::uint32_t count, std::uint64_t seed)
      : model_(model),
        noise_{seed},
        count_(count),
        fields_(std::size_t{dimension<M>} * count),
        next_(fields_.size()),
        log_weights_(count),
        cdf_(count),
        ancestors_(count) {
    thrust::sequence(ancestors_.begin(), ancestors_.end());
    thrust::for_each_n(thrust::device, index_, count_, Start<M>{model_, noise_, {raw(fields_), count_}});
  }

  FieldsOf<M> step(const ControlOf<M>& control, const typename M::Measurement& measurement) override {
    const auto policy = thrust::cuda::par_nosync(scratch_);
    ++noise_.pass;
    const States<M> from{raw(fields_), count_}, to{raw(next_), count_};
    thrust::for_each_n(policy, index_, count_,
                       Advance<M>{model_, noise_, control, measurement, from, to, raw(ancestors_), raw(log_weights_)});
    fields_.swap(next_);

    const float top = thrust::reduce(policy, log_weights_.begin(), log_weights_.end(), -infinity, Larger{});
    Sums<M> sums = thrust::transform_reduce(policy, index_, index_ + count_, Weighted<M>{to, raw(log_weights_), top},
                                            Sums<M>{}, cuda::std::plus<>{});
    const auto weights = thrust::make_transform_iterator(log_weights_.begin(), Weight{top});
    thrust::inclusive_scan(policy, weights, weights + count_, cdf_.begin());
    const double offset = Random<float>(noise_, count_, count_).uniform();
    const auto targets = thrust::make_transform_iterator(index_, Target{raw(cdf_) + count_ - 1, offset, 1.0 / count_});
    thrust::upper_bound(policy, cdf_.begin(), cdf_.end() - 1, targets, targets + count_, ancestors_.begin());

    for (float& field : sums.weighted) field /= sums.weight;
    return sums.weighted;
  }

 private:
  M model_;
  Noise noise_;
  std::uint32_t count_;
  thrust::counting_iterator<std::uint32_t> index_{0};
  thrust::device_vector<float> fields_, next_, log_weights_;
  thrust::device_vector<double> cdf_;
  thrust::device_vector<std::uint32_t> ancestors_;
  Scratch scratch_;
};

}  // namespace

template <class M>
std::unique_ptr<Baseline<M>> make_thrust_filter(const M& model, std::uint32_t particles, std::uint64_t seed) {
  return std::make_unique<ThrustFilter<M>>(model, particles, seed);
}

template std::unique_ptr<Baseline<BeaconRobot>> make_thrust_filter(const BeaconRobot&, std::uint32_t, std::uint64_t);
template std::unique_ptr<Baseline<LidarRobot>> make_thrust_filter(const LidarRobot&, std::uint32_t, std::uint64_t);

}  // namespace myriad::bench
