#pragma once
#include <fmt/core.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "baseline.hpp"
#include "jobs.hpp"

namespace myriad::bench {

template <class M>
std::shared_ptr<Baseline<M>> make_baseline(const Device& device, const M& model, std::size_t particles,
                                           std::uint64_t seed) {
  constexpr std::size_t bytes_each = 2 * sizeof(StateOf<M>) + 16;
  require_memory(device, bytes_each * particles, fmt::format("particles: {} particles", particles));
#if MYRIAD_CUDA
  if (device.backend() == Backend::cuda) return make_thrust_filter(model, particles, seed);
#endif
  return make_scalar_filter(model, particles, seed);
}

/// For each device its baseline, then myriad; on the CPU, myriad on one thread and on all.
std::vector<Contender> contenders(const Setup& setup,
                                  const std::function<Steps(const Device&, std::size_t particles)>& baseline,
                                  const std::function<Steps(Backend, int threads, std::size_t particles)>& myriad);

}  // namespace myriad::bench
