#include "localization/modes.hpp"

#include <gtest/gtest.h>

#include <random>

namespace myriad {
namespace {

using Draws = std::vector<PlanarPose<float>>;
constexpr float degree = pi / 180;

void add_cluster(Draws& draws, int count, PlanarPose<float> mean, PlanarPose<float> sd) {
  std::mt19937 random(count);
  std::normal_distribution<float> normal;
  for (int i = 0; i < count; ++i) {
    draws.push_back({mean.x + sd.x * normal(random), mean.y + sd.y * normal(random),
                     wrap_angle(mean.yaw + sd.yaw * normal(random))});
  }
}

TEST(Modes, AverageHeadingsAcrossTheHalfTurn) {
  const Modes modes = find_modes(Draws{{1, 2, 179 * degree}, {1, 2, -179 * degree}});
  ASSERT_EQ(modes.heaviest_first.size(), 1);
  EXPECT_NEAR(std::abs(modes.heaviest_first[0].mean.yaw), pi, 1e-6);
  EXPECT_NEAR(std::sqrt(modes.heaviest_first[0].covariance(2, 2)), degree, 1e-6);
}

TEST(Modes, EachHaveTheirOwnWeightAndSpread) {
  Draws draws;
  add_cluster(draws, 3000, {-4.1F, 1.1F, 1.0F}, {0.05F, 0.05F, 2 * degree});
  add_cluster(draws, 7000, {6, 1, pi}, {0.05F, 0.05F, 2 * degree});
  const auto modes = find_modes(draws).heaviest_first;
  ASSERT_EQ(modes.size(), 2);
  EXPECT_DOUBLE_EQ(modes[0].weight, 0.7);
  EXPECT_DOUBLE_EQ(modes[1].weight, 0.3);
  EXPECT_NEAR(modes[0].mean.x, 6, 5 * 0.05 / std::sqrt(7000));
  for (const Mode& mode : modes) EXPECT_NEAR(std::sqrt(mode.covariance(2, 2)) / degree, 2, 5 * 2 / std::sqrt(2 * 3000));
  EXPECT_DOUBLE_EQ(share_around(modes[0].mean, draws), 0.7);
}

TEST(Modes, AreNotWeldedTogetherByAHaze) {
  Draws draws;
  add_cluster(draws, 20'000, {2, 0, 0}, {2, 1, 0.3F});
  add_cluster(draws, 4000, {0, 0, 0}, {0.05F, 0.05F, degree});
  add_cluster(draws, 3000, {4, 0, 0}, {0.05F, 0.05F, degree});
  EXPECT_LT(distance(find_modes(draws).heaviest_first[0].mean, {}), 0.05);
}

TEST(Kld, CountsFollowTheChiSquaredTable) {
  // The 99% quantiles for 10 and 100 degrees of freedom.
  EXPECT_NEAR(kld_count(11, 0.05), 23.209 / 0.1, 0.5);
  EXPECT_NEAR(kld_count(101, 0.01), 135.807 / 0.02, 2);
}

}  // namespace
}  // namespace myriad
