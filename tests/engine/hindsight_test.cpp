// Fixed-lag smoothing, and banks of filters.
#include <vector>

#include "engine/models.hpp"
#include "myriad/filter_bank.hpp"
#include "myriad/particle_filter.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using Smoothing = OnEachBackend;
using Bank = OnEachBackend;

TEST_P(Smoothing, GivesTheExactStartOfAStepTowardABeacon) {
  for (const double resample_below : {0.0, 1.0}) {
    ParticleFilter filter(Corridor{5}, {.particles = 500'000, .backend = GetParam(), .resample_below = resample_below});
    filter.remember(1);
    filter.predict(1);
    filter.update(0.8F);
    filter.update(0.8F * infinity);  // Explained by no particle, so it only resamples.
    const auto start = filter.smoothed(1);
    EXPECT_NEAR(start.mean.x, 3.231473, 0.002);
    EXPECT_NEAR(std::sqrt(start.covariance(0, 0)), 0.047414, 0.002);
  }
}

TEST_P(Smoothing, FollowsEachLineOfDescentThroughEverySchemeAndCount) {
  for (const Resampling scheme : {Resampling::systematic, Resampling::stratified, Resampling::multinomial}) {
    ParticleFilter filter(Numbered{}, {.particles = 3000, .backend = GetParam(), .resampling = scheme});
    std::vector<float> logs(3000);
    for (std::size_t i = 0; i < logs.size(); ++i) logs[i] = 0.5F * std::sin(static_cast<float>(i * i % 1013));
    const Buffer<float> list(filter.device(), logs);
    filter.remember(5);
    for (std::size_t step = 1; step <= 9; ++step) {
      if (step % 3 == 0) filter.resample_to(1000 * step);
      filter.advance({}, list.span());
      ASSERT_EQ(filter.remembered(), std::min<std::size_t>(step, 5));
      // These particles never move, so each has the value of all its ancestors.
      const auto now = filter.sample(2500), then = filter.sample(2500, filter.remembered());
      ASSERT_TRUE(std::ranges::equal(now, then, {}, &Position<float>::x, &Position<float>::x)) << step;
    }
    EXPECT_THAT([&] { filter.smoothed(6); }, is_refused_with("remembers 5"));
    filter.restart(10);
    EXPECT_EQ(filter.remembered(), 0);
  }
}

TEST_P(Bank, GivesEachFilterTheResultThatItHasAlone) {
  const std::vector<Corridor> models{{5}, {5.14F}, {5.2F}, {5}};
  for (const std::size_t particles : {700, 5000}) {
    FilterBank bank(models, {.particles = particles, .seed = 7, .backend = GetParam()});
    const auto drive = [](auto& filter) {
      filter.advance(1, 0.8F);
      filter.predict(0.1F);
      filter.update(0.7F);
    };
    drive(bank);
    const auto estimates = bank.estimates();
    for (std::size_t k = 0; k < models.size(); ++k) {
      ParticleFilter alone(models[k], {.particles = particles, .seed = 7 + k, .backend = GetParam()});
      drive(alone);
      EXPECT_NEAR(estimates[k].mean.x, alone.estimate().mean.x, 1e-5) << k;
      EXPECT_NEAR(estimates[k].log_evidence, alone.estimate().log_evidence, 1e-4) << k;
    }
    EXPECT_NE(estimates[0].log_evidence, estimates[3].log_evidence);
  }
}

TEST_P(Bank, TracesTheExactLikelihoodOfTheBeaconsPlace) {
  std::vector<Corridor> models(21);
  for (std::size_t k = 0; k < models.size(); ++k) models[k].beacon = 5.04F + 0.01F * static_cast<float>(k);
  FilterBank bank(models, {.particles = 20'000, .backend = GetParam()}, std::vector<std::uint64_t>(21, 3));
  bank.advance(1, 0.8F);
  const auto estimates = bank.estimates();
  for (std::size_t k = 0; k < models.size(); ++k)
    EXPECT_NEAR(estimates[k].log_evidence, 1.256325 - square(models[k].beacon - 5.14) / (2 * 0.0129), 0.06) << k;
  EXPECT_THAT([&] { FilterBank(models, {}, std::vector<std::uint64_t>(2)); }, is_refused_with("a seed for each"));
}

RUN_ON_EACH_BACKEND(Smoothing);
RUN_ON_EACH_BACKEND(Bank);

}  // namespace
}  // namespace myriad::test
