#pragma once
#include <cmath>
#include <cstddef>
#include <cstdint>

#include "myriad/backend.hpp"
#include "myriad/engine/scheme.hpp"

namespace myriad {

inline constexpr std::size_t max_particles = std::size_t{1} << 28;
inline constexpr int max_threads = 1024;

struct FilterSettings {
  std::size_t particles = 100'000;
  std::uint64_t seed = 1;
  Backend backend = Backend::automatic;
  int threads = 0;  ///< On the CPU; 0 is one for each core. Results do not depend on it.
  Resampling resampling = Resampling::systematic;
  double resample_below = 0.5;  ///< The ESS's share of the count. 1 resamples at every step, 0 only on request.
};

/// The ESS below which a pass starts by resampling.
inline double ess_to_resample(const FilterSettings& settings) {
  return settings.resample_below == 1 ? HUGE_VAL : settings.resample_below * static_cast<double>(settings.particles);
}

/// Throws an InputError if a value is out of range.
void check(const FilterSettings& settings);

}  // namespace myriad
