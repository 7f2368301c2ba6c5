#include "localization/scoring.hpp"

#include <gtest/gtest.h>

namespace myriad {
namespace {

TEST(Scorer, PairsEachReferencePoseOnceWithTheNearestEstimate) {
  Scorer scorer({{3, {0, 0, 3.1}}, {1, {}}, {2, {}}, {9, {}}});
  EXPECT_FALSE(scorer.errors());
  EXPECT_TRUE(scorer.add({0.995, {50, 0, 0}}));
  EXPECT_TRUE(scorer.add({1.001, {3, 4, 0}}));
  EXPECT_FALSE(scorer.add({1.004, {60, 0, 0}}));
  EXPECT_FALSE(scorer.add({2.02, {70, 0, 0}}));
  EXPECT_TRUE(scorer.add({3, {0, 1, -3.1}}));

  ASSERT_EQ(scorer.matches().size(), 2);
  EXPECT_EQ(scorer.matches()[0].estimate, 1);
  const Errors errors = scorer.errors().value();
  EXPECT_EQ(errors.poses, 2);
  EXPECT_DOUBLE_EQ(errors.median, 3);
  EXPECT_DOUBLE_EQ(errors.rmse, std::sqrt(13));
  EXPECT_DOUBLE_EQ(errors.max, 5);
  EXPECT_NEAR(errors.yaw_rmse, 0.0831853 / std::sqrt(2), 1e-6);
  EXPECT_DOUBLE_EQ(scorer.errors(2).value().max, 1);
}

}  // namespace
}  // namespace myriad
