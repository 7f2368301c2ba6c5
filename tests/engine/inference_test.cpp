#include <Eigen/Core>
#include <numbers>
#include <random>

#include "engine/models.hpp"
#include "myriad/particle_filter.hpp"
#include "support/backends.hpp"

namespace myriad::test {
namespace {

using Inference = OnEachBackend;

TEST_P(Inference, MatchesTheExactPosteriorAfterOneRangeReading) {
  struct Answer {
    float beacon;
    double mean, evidence, ess_share;
  };
  constexpr double sd = 0.019687, count = 1e6;
  for (const Answer exact : {Answer{5.00F, 4.204341, 0.496636, 0.1170}, Answer{5.14F, 4.34, 1.256325, 0.2471}}) {
    ParticleFilter filter(Corridor{exact.beacon}, {.particles = 1'000'000, .backend = GetParam()});
    const auto estimate = filter.step(1.00F, 0.80F);

    const double error = 1 / std::sqrt(count * exact.ess_share);
    EXPECT_NEAR(estimate.mean.x, exact.mean, 5 * sd * error);
    EXPECT_NEAR(std::sqrt(estimate.covariance(0, 0)), sd, 5 * sd * error);
    EXPECT_NEAR(estimate.log_evidence, exact.evidence, 5 * error);
    EXPECT_NEAR(estimate.ess / count, exact.ess_share, 5 * error * exact.ess_share);
  }
}

TEST_P(Inference, PredictsAndUpdatesApartAsWellAsFused) {
  ParticleFilter filter(Corridor{5}, {.particles = 300'001, .backend = GetParam()});
  filter.predict(1);
  EXPECT_NEAR(filter.estimate().mean.x, 4.34, 5 * std::sqrt(0.0125 / 3e5));
  EXPECT_NEAR(filter.estimate().covariance(0, 0), 0.0125, 5 * 0.0125 * std::sqrt(2 / 3e5));
  EXPECT_EQ(filter.estimate().log_evidence, 0);
  filter.update(0.8F);
  EXPECT_NEAR(filter.estimate().log_evidence, 0.496636, 5 / std::sqrt(0.117 * 3e5));
}

struct Kalman {
  Eigen::Vector2d mean = Eigen::Vector2d::Zero();
  Eigen::Matrix2d covariance = Eigen::Matrix2d::Identity();
  double log_evidence = 0;

  void step(double reading) {
    const Eigen::Matrix2d motion{{1, 1}, {0, 1}};
    mean = motion * mean;
    covariance = motion * covariance * motion.transpose();
    covariance.diagonal() += Eigen::Vector2d(square(Coasting::position_sd), square(Coasting::velocity_sd));
    const double variance = covariance(0, 0) + square(Coasting::reading_sd), surprise = reading - mean[0];
    const Eigen::Vector2d gain = covariance.col(0) / variance;
    log_evidence -= (square(surprise) / variance + std::log(2 * std::numbers::pi * variance)) / 2;
    mean += gain * surprise;
    covariance -= variance * gain * gain.transpose();
  }
};

TEST_P(Inference, MatchesAKalmanFilterHoweverItResamples) {
  struct Policy {
    Resampling scheme;
    double below;
    int every;  ///< Steps between resamplings to a new count.
  };
  constexpr int steps = 20;
  for (const Policy policy : {Policy{Resampling::systematic, 1, 0}, Policy{Resampling::systematic, 0.5, 0},
                              Policy{Resampling::systematic, 0, 5}, Policy{Resampling::stratified, 0.5, 3},
                              Policy{Resampling::multinomial, 1, 0}}) {
    ParticleFilter filter(Coasting{}, {100'000, 7, GetParam(), 0, policy.scheme, policy.below});
    Kalman exact;
    double least_ess = 1e9;
    for (int t = 0; t < steps; ++t) {
      const float reading = 0.5F * t + 1.5F * std::sin(2.0F * t);
      if (policy.every > 0 && t % policy.every == 0) filter.resample_to(t % 2 == 0 ? 130'007 : 90'001);
      const auto estimate = filter.step(reading);
      exact.step(reading);

      // Each resampling adds its own error, which takes a few steps to fade: hence twice the standard error.
      least_ess = std::min(least_ess, estimate.ess);
      const double error = 2 / std::sqrt(least_ess);
      EXPECT_NEAR(estimate.mean.position, exact.mean[0], 5 * error * std::sqrt(exact.covariance(0, 0)));
      EXPECT_NEAR(estimate.mean.velocity, exact.mean[1], 5 * error * std::sqrt(exact.covariance(1, 1)));
      EXPECT_TRUE(estimate.covariance.isApprox(exact.covariance, 5 * error)) << estimate.covariance;
    }
    EXPECT_GT(least_ess, 10'000);
    EXPECT_NEAR(filter.estimate().log_evidence, exact.log_evidence, 5 * std::sqrt(steps / least_ess));
  }
}

TEST_P(Inference, GivesTheSameBitsForOneSeedOnAnyNumberOfThreads) {
  const auto run = [&](std::uint64_t seed, int threads) {
    ParticleFilter filter(Coasting{}, {.particles = 20'011, .seed = seed, .backend = GetParam(), .threads = threads});
    for (int t = 0; t < 8; ++t) filter.advance({}, static_cast<float>(t));
    const auto last = filter.estimate();
    return std::array<double, 4>{last.mean.position, last.covariance(0, 1), last.ess, last.log_evidence};
  };
  EXPECT_EQ(run(1, 1), run(1, 3));
  EXPECT_NE(run(1, 1), run(1 + (std::uint64_t{1} << 32), 1));
}

TEST_P(Inference, AveragesHeadingsAcrossTheHalfTurn) {
  constexpr float degree = pi / 180;
  const ParticleFilter filter(TwoHeadings{179 * degree}, {.particles = 5000, .backend = GetParam()});
  EXPECT_NEAR(std::abs(filter.estimate().mean.heading), pi, 1e-4);
  EXPECT_NEAR(std::sqrt(filter.estimate().covariance(0, 0)), degree, 1e-5);
}

TEST_P(Inference, ResolvesANarrowCloudFarFromTheOrigin) {
  constexpr double count = 50'000;
  const ParticleFilter filter(Wide{.centre = 1000, .sd = 0.01F}, {.particles = 50'000, .backend = GetParam()});
  const auto estimate = filter.estimate();
  EXPECT_NEAR(estimate.mean.field[Wide::size - 1], 1000, 5 * 0.01 / std::sqrt(count));
  const Eigen::MatrixXd excess = estimate.covariance / 1e-4 - Eigen::MatrixXd::Identity(Wide::size, Wide::size);
  EXPECT_LT(excess.cwiseAbs().maxCoeff(), 5 * std::sqrt(2 / count));
}

RUN_ON_EACH_BACKEND(Inference);

}  // namespace
}  // namespace myriad::test
