// The filters that myriad is compared with. They run the same models, and resample at every step.
#pragma once
#include <cstdint>
#include <memory>

#include "myriad/model.hpp"

namespace myriad::bench {

template <class M>
class Baseline {
 public:
  virtual ~Baseline() = default;
  /// Moves, weighs, resamples, and returns the weighted mean.
  virtual FieldsOf<M> step(const ControlOf<M>& control, const typename M::Measurement& measurement) = 0;
};

/// The textbook's loops, one particle at a time on one thread.
template <class M>
std::unique_ptr<Baseline<M>> make_scalar_filter(const M& model, std::uint32_t particles, std::uint64_t seed);

/// The step composed from Thrust calls. Only CUDA builds define it.
template <class M>
std::unique_ptr<Baseline<M>> make_thrust_filter(const M& model, std::uint32_t particles, std::uint64_t seed);

}  // namespace myriad::bench
