#include <cstdio>

#include "myriad/particle_filter.hpp"
#include "pendulum.hpp"

int main() try {
  myriad::ParticleFilter filter(Pendulum{}, {.particles = 1'000'000});
  for (const float seen : {0.80F, 0.71F, 0.52F, 0.30F, 0.01F, -0.26F, -0.51F, -0.69F}) filter.advance({}, seen);
  const auto estimate = filter.estimate();
  std::printf("angle %.2f rad, evidence %.1f\n", estimate.mean.angle, estimate.log_evidence);
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
