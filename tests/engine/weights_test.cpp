#include "engine/numbered_filter.hpp"
#include "support/backends.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using Weights = OnEachBackend;

/// Log weights of log(1 + i) + offset, whose mean index is 2 (n - 1) / 3.
std::vector<float> ramp(int count, float offset = 0) {
  std::vector<float> logs(count);
  for (int i = 0; i < count; ++i) logs[i] = std::log(1.0F + i) + offset;
  return logs;
}

TEST_P(Weights, ANanGetsNoWeightAndIsCounted) {
  for (const float bad : {NAN, infinity}) {
    auto logs = ramp(20);
    logs[5] = bad;
    const auto estimate = NumberedFilter(logs, {.backend = GetParam()}).filter.estimate();
    EXPECT_EQ(estimate.invalid, 1);
    EXPECT_FALSE(estimate.rejected);
    EXPECT_NEAR(estimate.mean.x, (2660 - 5 * 6) / (210 - 6.0), 1e-4);
    EXPECT_NEAR(estimate.log_evidence, std::log((210 - 6) / 20.0), 1e-4);
  }
}

TEST_P(Weights, ANanStateGetsNoWeightEvenIfItsLikelihoodIsFine) {
  ParticleFilter filter(TwoHeadings{1}, {.particles = 3000, .backend = GetParam()});
  const auto estimate = filter.step(0.0F);
  EXPECT_EQ(estimate.invalid, 1500);
  EXPECT_NEAR(estimate.mean.heading, 1, 1e-6);
  EXPECT_NEAR(estimate.covariance(0, 0), 0, 1e-12);
  EXPECT_NEAR(estimate.ess, 1500, 0.01);
}

TEST_P(Weights, NanStatesOnTheLanesHaveNoPredictionToKeep) {
  ParticleFilter filter(Corridor{5}, {.particles = 1000, .backend = GetParam()});
  const auto estimate = filter.step(NAN, 1);
  EXPECT_EQ(estimate.invalid, 1000);
  EXPECT_EQ(estimate.ess, 0);
}

TEST_P(Weights, AnnealingCountsNansToo) {
  auto logs = ramp(3000);
  logs[7] = NAN;
  NumberedFilter numbered(std::vector(3000, 0.0F), {.backend = GetParam()});
  numbered.list.assign(logs);
  EXPECT_THAT([&] { numbered.filter.anneal(numbered.list.span(), {.survival = 2}); }, is_refused_with("survival"));
  EXPECT_LT(numbered.filter.anneal(numbered.list.span(), {.survival = 0.9}), 1);
  EXPECT_EQ(numbered.filter.estimate().invalid, 1);
}

TEST_P(Weights, TinyOnesNormaliseRightly) {
  NumberedFilter numbered(ramp(3000, -1e5F), {.backend = GetParam()});
  // A float near 1e5 resolves 0.008.
  EXPECT_NEAR(numbered.filter.estimate().mean.x, 2 * 2999 / 3.0, 0.5);
  EXPECT_NEAR(numbered.filter.estimate().log_evidence, -1e5 + std::log(1500.5), 0.01);
  numbered.weigh(std::vector(3000, -1e30F));
  EXPECT_FALSE(numbered.filter.estimate().rejected);
  EXPECT_NEAR(numbered.filter.estimate().log_evidence / -1e30, 1, 1e-6);
}

TEST_P(Weights, WhenAllAreZeroThePredictionStaysAndTheFilterSaysSo) {
  for (const bool resamples : {false, true}) {
    for (const float bad : {-infinity, NAN}) {
      NumberedFilter numbered(ramp(3000), {.backend = GetParam()});
      if (resamples) numbered.filter.resample_to(3000);
      numbered.weigh(std::vector(3000, bad));
      const auto estimate = numbered.filter.estimate();
      EXPECT_TRUE(estimate.rejected);
      EXPECT_NEAR(estimate.mean.x, 2 * 2999 / 3.0, 1);
      EXPECT_NEAR(estimate.ess, resamples ? 3000 : 2250, 1);
      EXPECT_EQ(estimate.log_evidence, -HUGE_VAL);

      numbered.weigh(ramp(3000));
      EXPECT_FALSE(numbered.filter.estimate().rejected);
      EXPECT_NEAR(numbered.filter.estimate().mean.x, 0.75 * 2999, 1);
    }
  }
}

TEST_P(Weights, ATileThatWasRuledOutStaysOutButALightOneCanReturn) {
  std::vector<float> first(3072, 0), second(3072, 0);
  std::fill_n(first.begin(), 1024, -infinity);
  std::fill_n(first.begin() + 1024, 1024, -500);
  std::fill_n(second.begin() + 2048, 1024, -1000);
  NumberedFilter numbered(first, {.backend = GetParam()});
  EXPECT_NEAR(numbered.filter.estimate().mean.x, 2048 + 511.5, 1e-2);
  numbered.weigh(second);
  EXPECT_NEAR(numbered.filter.estimate().mean.x, 1024 + 511.5, 1e-2);
  EXPECT_NEAR(numbered.filter.estimate().log_evidence, -500 - std::log(3), 1e-3);
}

TEST_P(Weights, SharedParticlesAreTheFiltersOwnAndOutlastItsSteps) {
  SharedCloud shared{};
  std::vector<float> before;
  {
    ParticleFilter filter(Corridor{5}, {.particles = 3000, .backend = GetParam()});
    filter.step(1.0F, 0.8F);
    shared = filter.share();
    EXPECT_EQ(shared.fields[0].get(), filter.cloud().field(0));
    before = copy_to_host(*shared.device, shared.fields[0].get(), shared.count);
    for (int step = 0; step < 3; ++step) filter.step(0.1F, 0.7F);
    EXPECT_NE(copy_to_host(filter.device(), filter.cloud().field(0), shared.count), before);
  }
  EXPECT_EQ(copy_to_host(*shared.device, shared.fields[0].get(), shared.count), before);
}

TEST_P(Weights, ATileThatExplainsNothingIsSharedWithNoWeight) {
  std::vector<float> logs = ramp(2500);
  std::fill_n(logs.begin() + 1024, 1024, -infinity);
  const SharedCloud shared = NumberedFilter(logs, {.backend = GetParam()}).filter.share();
  const auto weights = copy_to_host(*shared.device, shared.log2_weights.get(), shared.count);
  EXPECT_EQ(std::count(weights.begin() + 1024, weights.begin() + 2048, -infinity), 1024);
  for (const int i : {1, 1023, 2048, 2499}) EXPECT_NEAR(weights[i] - weights[0], std::log2(1 + i), 1e-4);
}

TEST_P(Weights, ACloudOfNanStatesIsRejectedAndResamplesInRange) {
  ParticleFilter filter(TwoHeadings{NAN}, {.particles = 1500, .backend = GetParam()});
  filter.resample_to(2500);
  const auto estimate = filter.step(0.0F);
  EXPECT_TRUE(estimate.rejected);
  EXPECT_EQ(estimate.invalid, 2500);
  EXPECT_EQ(estimate.ess, 0);
}

TEST_P(Weights, BadSettingsAreRefusedByName) {
  const auto make = [](FilterSettings settings) { return [=] { ParticleFilter(Numbered{}, settings); }; };
  EXPECT_THAT(make({.particles = 0, .backend = GetParam()}), is_refused_with("particles is 0"));
  EXPECT_THAT(make({.particles = max_particles + 1, .backend = GetParam()}), is_refused_with("268435456"));
  EXPECT_THAT(make({.backend = GetParam(), .resample_below = NAN}), is_refused_with("resample_below"));
  EXPECT_THAT([&] { require_memory(device_for(GetParam()), std::size_t{1} << 50, "these"); },
              is_refused_with("these need", "GB free"));
}

RUN_ON_EACH_BACKEND(Weights);

TEST(Memory, BothCloudsOfAPlanarStateTakeUnder48BytesAParticle) {
  const engine::CloudStorage<3> storage(device_for(Backend::cpu));
  for (const std::size_t count : {std::size_t{10'000}, max_particles})
    EXPECT_LT(2 * storage.growth_for(count), 48 * count);
}

}  // namespace
}  // namespace myriad::test
