// The filters on models, which they run on dual numbers.
#include <gtest/gtest.h>

#include "filters/models.hpp"
#include "myriad/gaussian_filters.hpp"
#include "myriad/grid_filter.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

/// Calls `check` with each of the four filters on a model.
void with_each_filter(const auto& model, const auto& check) {
  check(KalmanFilter(model));
  check(ExtendedKalmanFilter(model));
  check(InformationFilter(model));
  check(GridFilter(model));
}

TEST(Filters, TakeOneStepTowardABeacon) {
  with_each_filter(Hallway{}, [](auto filter) {
    filter.remember(1);
    const auto estimate = filter.step(1.00F, 0.80F);
    // The model's constants are floats, which limits these to five decimals.
    EXPECT_NEAR(estimate.mean.x, 4.204341, 1e-5);
    EXPECT_NEAR(estimate.covariance(0, 0), 1.0 / 2580, 1e-9);
    EXPECT_NEAR(estimate.log_evidence, 0.496636, 1e-5);
    EXPECT_NEAR(filter.smoothed(1).mean.x, 3.231473, 1e-5);
    EXPECT_NEAR(std::sqrt(filter.smoothed(1).covariance(0, 0)), 0.047414, 1e-5);

    filter.update(NAN);
    EXPECT_NEAR(filter.estimate().mean.x, estimate.mean.x, 1e-12);
    EXPECT_NEAR(filter.estimate().log_evidence, estimate.log_evidence, 1e-12);
    filter.predict(0);
    EXPECT_NEAR(filter.smoothed().front().mean.x, estimate.mean.x, 1e-9);
    EXPECT_THAT([&] { filter.smoothed(2); }, is_refused_with("remembers 1"));
    EXPECT_THAT([&] { filter.predict(NAN); }, is_refused_with("finite"));
  });
}

TEST(Filters, FollowAnAngleAcrossHalfATurnAsAnywhereElse) {
  const auto run = [](auto& filter, float start) {
    filter.remember();
    for (const float reading : {0.1F, 0.5F, 0.4F}) filter.advance(0.15F, wrap_angle(start + reading));
    return filter.smoothed();
  };
  KalmanFilter near_zero(Compass{0});
  const auto expected = run(near_zero, 0);
  with_each_filter(Compass{2.9F}, [&](auto filter) {
    const auto path = run(filter, 2.9F);
    for (std::size_t k = 0; k < expected.size(); ++k) {
      EXPECT_NEAR(path[k].mean.x, wrap_angle(expected[k].mean.x + 2.9), 1e-5);
      EXPECT_NEAR(path[k].covariance(0, 0), expected[k].covariance(0, 0), 1e-6);
    }
    EXPECT_NEAR(filter.estimate().log_evidence, near_zero.estimate().log_evidence, 1e-5);
  });
}

// The figures are FilterPy 2.0.0's, from filterpy_figures.py. The heading and the bearings cross half a turn.
TEST(ExtendedKalmanFilter, AgreesWithFilterPy) {
  const auto check = [](auto filter) {
    const std::array<Rover::Measurement, 5> readings{
        {{4.25, -2}, {5, -2.75}, {5.875, 3.125}, {7, -3.125}, {7.75, 2.5}}};
    for (const auto& reading : readings) filter.advance(1, reading);
    const auto estimate = filter.estimate();
    EXPECT_NEAR(estimate.mean.x, -4.68392609, 1e-6);
    EXPECT_NEAR(estimate.mean.y, 0.40970146, 1e-6);
    EXPECT_NEAR(estimate.mean.heading, -2.49327246, 1e-6);
    const Eigen::Matrix3d covariance{{0.05637285, -0.17031089, 0.02373730},
                                     {-0.17031089, 0.93742466, -0.12723866},
                                     {0.02373730, -0.12723866, 0.02250249}};
    EXPECT_LT((estimate.covariance - covariance).norm(), 1e-6);
    EXPECT_NEAR(estimate.log_evidence, -2.30031648, 1e-5);
    EXPECT_THAT([&] { filter.update({infinity, 0}); }, is_refused_with("reading 1 is infinite"));
  };
  check(ExtendedKalmanFilter(Rover{}));
  check(InformationFilter(Rover{}));
}

struct KnownStart : Hallway {
  Spot<float> initial(auto& /*random*/) const { return {3}; }
};

TEST(Filters, TakeAKnownStartOrSayWhyNot) {
  const double mean = 4 + 0.2 * 25 / 29;
  EXPECT_NEAR(KalmanFilter(KnownStart{}).step(1, 0.8F).mean.x, mean, 1e-6);
  EXPECT_NEAR(GridFilter(KnownStart{}, {{{2.005, 5.005, 300}}}).step(1, 0.8F).mean.x, mean, 1e-6);
  EXPECT_THAT([] { GridFilter(KnownStart{}); }, is_refused_with("axes are needed", "field 1"));
  EXPECT_THAT([] { InformationFilter(KnownStart{}); }, is_refused_with("singular", "Kalman"));
  EXPECT_NEAR(InformationFilter(KnownStart{}, {.diffuse = true}).step(1, 0.8F).mean.x, 4.2, 1e-6);
}

struct ManyDraws : Hallway {
  auto move(auto at, float /*step*/, auto& random) const {
    for (int k = 0; k < 9; ++k) at.x += random.normal();
    return at;
  }
};
struct DeclaredDraws : ManyDraws {
  static constexpr int noise_draws = 9;
};
struct UniformMove : Hallway {
  auto move(auto at, float /*step*/, auto& random) const { return Spot{at.x + random.uniform()}; }
};
struct BentStart : Hallway {
  auto initial(auto& random) const { return Spot{sqrt(random.uniform())}; }
};

/// Uniform from 2 to 6, with a sensor that says only that x is below the reading.
struct Fence : Hallway {
  auto initial(auto& random) const { return Spot{6.0F - 4.0F * random.uniform()}; }
  auto log_likelihood(auto at, float fence) const { return select(at.x < fence, 0.0F, -infinity); }
};
struct UniformStart : Hallway {
  auto initial(auto& random) const { return Spot{random.uniform()}; }
};

TEST(Filters, RefuseNoiseThatTheyCannotFollow) {
  EXPECT_THAT([] { KalmanFilter(ManyDraws{}).predict(); }, is_refused_with("noise_draws = 9"));
  KalmanFilter declared(DeclaredDraws{});
  declared.predict();
  EXPECT_NEAR(declared.estimate().covariance(0, 0), 9.01, 1e-6);
  EXPECT_THAT([] { GridFilter(UniformMove{}).predict(); }, is_refused_with("move draws uniform()"));
  EXPECT_THAT([] { KalmanFilter(UniformStart{}); }, is_refused_with("initial draws uniform()"));
  EXPECT_THAT([] { GridFilter(BentStart{}); }, is_refused_with("bends or mixes"));
}

TEST(GridFilter, CountsWhatLeavesItInTheEvidence) {
  GridFilter filter(Fence{{.move_sd = 0}}, {{{0, 5, 50}}});
  EXPECT_NEAR(filter.lost(), 0.25, 1e-12);
  filter.predict(1);
  EXPECT_NEAR(filter.lost(), 0.5, 1e-12);
  filter.update(4);
  EXPECT_NEAR(filter.estimate().mean.x, 3.5, 1e-12);
  EXPECT_NEAR(filter.estimate().log_evidence, std::log(0.25), 1e-12);
  EXPECT_NEAR(filter.belief()[35], 0.1, 1e-12);

  EXPECT_THAT([&] { filter.predict(10); }, is_refused_with("none of the belief"));
  filter.update(1);
  EXPECT_TRUE(filter.estimate().rejected);
  EXPECT_NEAR(filter.estimate().mean.x, 3.5, 1e-12);
  EXPECT_EQ(filter.estimate().log_evidence, -HUGE_VAL);

  EXPECT_THAT([] { GridFilter(Hallway{}).predict(2); }, is_refused_with("axes are needed", "has left the grid"));
}

TEST(GridFilter, KeepsTheMassAndTheMeanUnderNoiseOfAnyWidth) {
  for (const float sd : {0.0F, 1e-6F, 0.1F, 0.5F, 0.69F, 0.71F, 1.0F, 3.0F}) {
    GridFilter filter(Hallway{.start_sd = 1, .move_sd = sd}, {{{-100, 100, 200}}});
    for (int k = 0; k < 10; ++k) filter.predict(0.3F);
    const auto estimate = filter.estimate();
    EXPECT_NEAR(estimate.log_evidence, 0, 1e-12) << sd;
    EXPECT_NEAR(estimate.mean.x, 6.34, 0.005) << sd;
    // Two cells cannot share a step of 0.3 with a variance below 0.3 x 0.7.
    EXPECT_NEAR(estimate.covariance(0, 0), 1 + 10 * std::max(0.21F, sd * sd), 0.01) << sd;
  }
}

TEST(GridFilter, RefusesAxesThatItCannotUse) {
  const auto with = [](const std::vector<GridAxis>& axes) { return [=] { GridFilter(Rover{}, {axes}).predict(1); }; };
  const GridAxis fine{-1, 1, 10};
  EXPECT_THAT(with({fine}), is_refused_with("axes has 1", "3 fields"));
  for (const GridAxis& axis : {GridAxis{1, 1, 5}, {2, 1, 5}, {0, 1, 0}, {0, NAN, 5}, {0, HUGE_VAL, 5}}) {
    EXPECT_THAT(with({fine, axis, fine}), is_refused_with("low below high"));
  }
  const GridAxis vast{-1, 1, std::size_t{1} << 32};
  EXPECT_THAT(with({vast, vast, fine}), is_refused_with("memory"));
  EXPECT_THAT([] { GridFilter(Hallway{}, {{{3, 4, 200'000}}}).predict(); }, is_refused_with("too fine"));
}

}  // namespace
}  // namespace myriad::test
