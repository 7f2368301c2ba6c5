#include "contenders.hpp"
#include "myriad/models/beacon_robot.hpp"
#include "myriad/particle_filter.hpp"
#include "support/backends.hpp"

namespace myriad::test {
namespace {

using Baselines = OnEachBackend;

TEST_P(Baselines, ReachTheEnginesAnswer) {
  constexpr std::size_t count = 50'000;
  const auto baseline = bench::make_baseline(device_for(GetParam()), BeaconRobot{}, count, 1);
  ParticleFilter filter(BeaconRobot{}, {.particles = count, .seed = 2, .backend = GetParam()});
  for (int t = 1; t <= 10; ++t) {
    // The ranges run ahead of the controls, so only a filter that resamples by its weights keeps up.
    const float range = 5 + 0.13F * t;
    const auto estimate = filter.step(0.1F, range);
    const double error = 2 * std::sqrt(estimate.covariance(0, 0) / estimate.ess);
    EXPECT_NEAR(baseline->step(0.1F, range)[0], estimate.mean.x, 5 * error);
  }
  EXPECT_GT(filter.estimate().mean.x, 1.2);
}

RUN_ON_EACH_BACKEND(Baselines);

}  // namespace
}  // namespace myriad::test
