// Times the stochastic volatility filter on one thread. peers/volatility.py runs it beside `particles` and JAX.
#include "myriad/models/volatility.hpp"

#include <cstdio>
#include <ctime>
#include <iostream>
#include <iterator>
#include <vector>

#include "myriad/particle_filter.hpp"

/// Takes the returns on its input, and prints the CPU seconds and the evidence.
int main() try {
  const std::vector<float> returns(std::istream_iterator<float>(std::cin), {});
  const std::clock_t start = std::clock();
  myriad::ParticleFilter filter(
      myriad::StochasticVolatility{-1.02F, 0.9702F, 0.178F},
      {.particles = 100'000, .backend = myriad::Backend::cpu, .threads = 1, .resample_below = 1});
  for (const float value : returns) filter.step(value);
  std::printf("%f %f\n", static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC, filter.estimate().log_evidence);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
