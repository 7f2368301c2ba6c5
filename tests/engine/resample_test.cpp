#include "myriad/resample.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numeric>
#include <random>

#include "support/backends.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using Resample = OnEachBackend;

TEST_P(Resample, GivesEachWeightItsShareAtAnySizeAndScale) {
  std::mt19937 random(1);
  std::lognormal_distribution<double> draw(0, 3);
  for (const std::size_t size : {1, 7, 1023, 1024, 1025, 5000}) {
    for (const double scale : {1e-315, 1.0, 1e300}) {
      std::vector<double> weights(size);
      for (std::size_t i = 0; i < size; ++i) weights[i] = i % 3 == 1 ? 0 : scale * draw(random);
      const long double total = std::accumulate(weights.begin(), weights.end(), 0.0L);
      for (const std::size_t count : {3, 1025, 20'000}) {
        std::vector<int> counts(size);
        std::vector<std::int64_t> ancestors(count, -1);
        resample(weights, ancestors, {.seed = random(), .backend = GetParam()});
        for (const auto index : ancestors) ++counts.at(index);
        for (std::size_t i = 0; i < size; ++i)
          ASSERT_NEAR(counts[i], weights[i] / total * count, weights[i] > 0 ? 1 + count * 0x1p-28 : 0);
      }
    }
  }
}

TEST_P(Resample, TinyWeightsBesideALargeOneKeepTheirJointShare) {
  std::vector<double> weights(1001, 1e-7);
  weights[500] = 1;
  std::vector<std::int64_t> ancestors(1'000'100);
  resample(weights, ancestors, {.seed = 1, .backend = GetParam()});
  EXPECT_NEAR(std::ranges::count(ancestors, 500), 1'000'000, 1);
}

TEST_P(Resample, RefusesWhatIsNoWeight) {
  const auto resampling = [](const std::vector<double>& weights) {
    return [=] { resample(weights, {}, {.backend = GetParam()}); };
  };
  EXPECT_THAT(resampling({1, -2}), is_refused_with("weights[1] is -2"));
  EXPECT_THAT(resampling({NAN, 1}), is_refused_with("weights[0] is nan"));
  EXPECT_THAT(resampling({0, -0.0}), is_refused_with("every weight is 0"));
  EXPECT_THAT(resampling({}), is_refused_with("weights has 0"));
}

RUN_ON_EACH_BACKEND(Resample);

}  // namespace
}  // namespace myriad::test
