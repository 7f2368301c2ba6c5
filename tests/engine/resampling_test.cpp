#include <gmock/gmock.h>

#include <random>

#include "engine/numbered_filter.hpp"
#include "myriad/engine/cpu_resampling.hpp"
#include "support/backends.hpp"

namespace myriad::test {
namespace {

using engine::tile_size;
using Resampler = OnEachBackend;
constexpr std::array schemes{Resampling::systematic, Resampling::stratified, Resampling::multinomial};

/// Where each particle ends along the total weight, summed one by one from the tiles' integers. A long double holds
/// 64 bits exactly.
std::vector<long double> ends_of(const ParticleFilter<Numbered>& filter) {
  const auto& cloud = filter.cloud();
  const auto cdf = copy_to_host(filter.device(), cloud.cdf, cloud.count);
  const auto tiles = copy_to_host(filter.device(), cloud.tiles, engine::tiles_for(cloud.count));
  float top = -infinity;
  for (const auto& tile : tiles) top = tile.rejected ? top : std::max(top, std::ceil(tile.heaviest));

  std::vector<long double> ends;
  for (const auto& tile : tiles) {
    const long double start = ends.empty() ? 0 : ends.back();
    const long double scale = tile.rejected ? 0 : std::exp2(engine::headroom + 0.0L + std::ceil(tile.heaviest) - top);
    const std::size_t stop = std::min(ends.size() + tile_size, cdf.size());
    const long double mass = std::floor(scale * cdf[stop - 1]);
    for (std::size_t i = ends.size(); i < stop; ++i) ends.push_back(start + std::min(mass, std::ceil(scale * cdf[i])));
  }
  return ends;
}

std::vector<float> serial_walk(const std::vector<long double>& ends, const engine::Draws& draws) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> targets;
  targets.reserve(draws.count);
  for (std::uint32_t j = 0; j < draws.count; ++j) {
    targets.emplace_back(static_cast<__uint128_t>(ends.back()) * draws.fraction(j) >> 64, j);
  }
  if (!draws.are_sorted()) std::ranges::sort(targets);
  std::vector<float> ancestors(draws.count);
  std::size_t i = 0;
  for (const auto& [target, j] : targets) {
    while (ends[i] <= target) ++i;
    ancestors[j] = static_cast<float>(i);
  }
  return ancestors;
}

/// From flat to one survivor, with scattered zeros and one whole stretch of them.
std::vector<float> random_log_weights(std::size_t count, std::mt19937& random) {
  const float sd = std::array{0.0F, 1.0F, 10.0F, 1000.0F}[random() % 4];
  std::normal_distribution<float> normal;
  std::vector<float> logs(count);
  for (std::size_t i = 0; i < count; ++i) {
    const bool is_zero = i > 0 && (random() % 10 == 0 || i * 5 / count == 2);
    logs[i] = is_zero ? -infinity : sd * (normal(random) + 3 * std::sin(i / 700.0F));
  }
  return logs;
}

TEST_P(Resampler, EveryAncestorEqualsASerialWalks) {
  std::mt19937 random(1);
  std::vector<std::pair<std::uint32_t, std::uint32_t>> sizes{{1'100'003, 70'001}, {40'000, 100}, {1, 3000}, {3000, 1}};
  for (const std::uint32_t count : {1, 2, 7, 8, 9, 31, 33, 1023, 1024, 1025, 2047, 2049, 32 * 1024 + 1}) {
    sizes.emplace_back(count, count);
  }
  for (int i = 0; i < 40; ++i) sizes.emplace_back(1 + random() % 9000, 1 + random() % 9000);

  for (const auto& [from, to] : sizes) {
    for (const Resampling scheme : schemes) {
      const std::uint64_t seed = random();
      const auto logs = random_log_weights(from, random);
      NumberedFilter numbered(logs, {.seed = seed, .backend = GetParam(), .resampling = scheme});
      const auto ends = ends_of(numbered.filter);

      std::vector<float> sampled;
      for (const auto& draw : numbered.filter.sample(to)) sampled.push_back(draw.x);
      ASSERT_TRUE(sampled == serial_walk(ends, {Resampling::systematic, to, {seed, 2}})) << from << " to " << to;
      const auto ancestors = numbered.resample(to);
      ASSERT_TRUE(ancestors == serial_walk(ends, {scheme, to, {seed, 2}})) << from << " to " << to;
      ASSERT_TRUE(std::ranges::all_of(ancestors, [&](float i) { return logs[static_cast<int>(i)] > -infinity; }));
    }
  }
}

TEST_P(Resampler, SystematicCopiesAreWithinOneOfTheTrueWeights) {
  std::mt19937 random(2);
  std::normal_distribution<float> normal;
  std::vector<float> logs(5003);
  double total = 0;
  for (std::size_t i = 0; i < logs.size(); ++i) total += std::exp(logs[i] = normal(random) + i / 1000.0F);
  std::vector<int> copies(logs.size());
  for (const float i : NumberedFilter(logs, {.backend = GetParam()}).resample(20'000)) ++copies[static_cast<int>(i)];
  for (std::size_t i = 0; i < logs.size(); ++i) ASSERT_NEAR(copies[i], 20'000 * std::exp(logs[i]) / total, 1.001);
}

TEST_P(Resampler, EverySchemeIsUnbiased) {
  constexpr int rounds = 100'000;
  const std::vector logs{std::log(0.5F), std::log(0.3F), std::log(0.15F), std::log(0.05F)};
  for (const Resampling scheme : schemes) {
    NumberedFilter numbered(logs, {.backend = GetParam(), .resampling = scheme});
    std::array<double, 4> copies{};
    for (int round = 0; round < rounds; ++round) {
      for (const float i : numbered.resample(4)) copies.at(static_cast<int>(i)) += 1.0 / rounds;
      numbered.filter.restart(4);
      numbered.filter.update(numbered.list.span());
    }
    EXPECT_THAT(copies, testing::Pointwise(testing::DoubleNear(0.02), {2.0, 1.2, 0.6, 0.2}));
  }
}

TEST_P(Resampler, WaitsUntilTheEssIsLow) {
  ParticleFilter filter(Numbered{}, {.particles = 4, .backend = GetParam(), .resample_below = 0.6});
  const Buffer<float> list(filter.device(), std::vector{0.0F, 0.0F, -1.0F, -1.0F});
  std::vector<double> before, after;
  for (int round = 0; round < 3; ++round) {
    filter.update(list.span());
    before.push_back(filter.estimate().ess);
    filter.predict();
    after.push_back(filter.estimate().ess);
  }
  const auto ess = [](double light) { return 2 * square(1 + light) / (1 + square(light)); };
  const auto near = testing::DoubleNear(1e-4);
  EXPECT_THAT(before, testing::Pointwise(near, {ess(std::exp(-1)), ess(std::exp(-2)), ess(std::exp(-3))}));
  EXPECT_THAT(after, testing::Pointwise(near, {before[0], before[1], 4.0}));
}

RUN_ON_EACH_BACKEND(Resampler);

TEST(Search, TheExtremeDrawsNeverPickAZeroWeight) {
  for (const std::uint32_t count : {12U, tile_size + 1, 3 * tile_size}) {
    std::vector<float> logs(count, std::log(0.1F));
    logs.front() = logs.back() = -infinity;
    const NumberedFilter numbered(logs, {.backend = Backend::cpu});
    const auto& cloud = numbered.filter.cloud();
    // The whole range is one stride, so an offset reaches either end of it.
    for (const auto& [offset, expected] : {std::pair{std::uint64_t{0}, 1U}, std::pair{UINT64_MAX, count - 2}}) {
      const engine::Draws draws{Resampling::systematic, 1, {}, UINT64_MAX, offset};
      EXPECT_EQ(engine::find_ancestors<1>(cloud, draws, 0, engine::all_tiles(cloud))[0], expected);
    }
    engine::Draws draws{Resampling::systematic, count, {}};
    draws.offset = draws.stride - 1;
    EXPECT_EQ(engine::cpu::find_tile_ancestors(cloud, draws, count - 1, 1)[0], count - 2);
  }
}

}  // namespace
}  // namespace myriad::test
