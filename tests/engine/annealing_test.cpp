#include <algorithm>
#include <cmath>

#include "engine/models.hpp"
#include "myriad/particle_filter.hpp"
#include "support/backends.hpp"

namespace myriad::test {
namespace {

class Annealing : public OnEachBackend {};

TEST_P(Annealing, LeavesTheAskedShareAndClimbsAPeakThatOneUpdateMisses) {
  const auto miss = [](const auto& filter) {
    const auto mean = filter.estimate().mean;
    return std::abs(std::ranges::max(mean.field, {}, [](float x) { return std::abs(x - 0.7F); }) - 0.7F);
  };
  ParticleFilter plain(Wide{}, {.particles = 100'000, .backend = GetParam()});
  plain.update(0.7F);

  ParticleFilter annealed(Wide{}, {.particles = 5000, .backend = GetParam()});
  for (int k = 0; k < 20; ++k) {
    AnnealingLayer<Wide::State<float>> layer{.survival = 0.2};
    std::ranges::fill(layer.diffusion.field, 0.4F * std::pow(0.85F, k));
    EXPECT_LT(annealed.anneal(0.7F, layer), 1);
    EXPECT_NEAR(annealed.estimate().ess / 5000, 0.2, 0.2 * 0.021);
  }
  EXPECT_LT(miss(annealed), 0.02);
  EXPECT_GT(miss(plain), 0.2);
  EXPECT_EQ(annealed.estimate().log_evidence, 0);
}

TEST_P(Annealing, FindsTheExponentThatTheoryGives) {
  // With x ~ N(0, 1) and log-likelihood -a x^2 / 2, each field leaves sqrt(1 + 2a) / (1 + a): 0.8^2 for a = 1.5.
  ParticleFilter filter(Wide{}, {.particles = 200'000, .backend = GetParam()});
  const double exponent = filter.anneal(0, {.survival = std::pow(0.8, Wide::size)});
  EXPECT_NEAR(exponent * 1e4, 1.5, 0.06);
  // A mild likelihood is never sharpened.
  ParticleFilter mild(Corridor{4.14F}, {.particles = 1000, .backend = GetParam()});
  EXPECT_EQ(mild.anneal(0.8F, {.survival = 0.1}), 1);
}

TEST_P(Annealing, SpreadAddsNoiseWithTheCloudsOwnCovariance) {
  ParticleFilter filter(Wide{.sd = 0.1F, .shared_sd = 3, .sharpness = 0}, {.particles = 20'000, .backend = GetParam()});
  filter.anneal(0, {.spread = 1});
  // The noise is shaped by about a hundred draws, and keeps nine tenths of their correlations.
  const auto covariance = filter.estimate().covariance;
  const double added = covariance(0, 0) - 9;
  EXPECT_NEAR(added, 9, 5 * 9 * std::sqrt(2.0 / 100));
  EXPECT_NEAR((covariance(0, Wide::size - 1) - 9) / added, 0.9, 0.06);
}

TEST_P(Annealing, CrossoverTakesWholePartsFromOtherParticles) {
  ParticleFilter filter(Wide{.sd = 0, .shared_sd = 1, .sharpness = 0}, {.particles = 40'000, .backend = GetParam()});
  filter.anneal(0, {.crossover = 0.6, .parts = {0, 0, 1, 1, 2, 2}});
  const auto covariance = filter.estimate().covariance;
  const double tolerance = 5 * std::sqrt(2 / 40'000.0);
  EXPECT_NEAR(covariance(0, 1), 1, tolerance);
  EXPECT_NEAR(covariance(2, 3), 1, tolerance);
  EXPECT_NEAR(covariance(0, 2), 0.7, tolerance);
  EXPECT_NEAR(covariance(2, 4), 0.4, tolerance);
}

TEST_P(Annealing, ClimbsAPeakInFortyDimensionsWithNoSchedule) {
  ParticleFilter filter(VeryWide{.sd = 0.5F}, {.particles = 2048, .backend = GetParam()});
  EXPECT_NEAR(filter.estimate().covariance.diagonal()[39], 0.25, 5 * 0.25 * std::sqrt(2 / 2048.0));
  AnnealingLayer<VeryWide::State<float>> layer{.survival = 0.1, .spread = 0.7, .crossover = 0.3};
  std::ranges::fill(layer.diffusion.field, 0.01F);  // Keeps the cloud from closing up short of the peak.
  for (int d = 0; d < VeryWide::size; ++d) layer.parts[d] = 1 + d / 8;
  for (int k = 0; k < 60; ++k) filter.anneal(0.7F, layer);
  for (const float field : filter.estimate().mean.field) EXPECT_NEAR(field, 0.7, 0.05);
}

RUN_ON_EACH_BACKEND(Annealing);

}  // namespace
}  // namespace myriad::test
