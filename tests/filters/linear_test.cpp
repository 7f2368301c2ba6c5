// The filters and their smoothers, on linear systems with known answers.
#include <gtest/gtest.h>

#include "filters/linear_systems.hpp"
#include "myriad/grid_filter.hpp"

namespace myriad::test {
namespace {

std::vector<Path> smooth_with_each(const LinearSystem& system, const Series& series) {
  return {smooth(KalmanFilter(system), series), smooth(ExtendedKalmanFilter(system), series),
          smooth(InformationFilter(system), series)};
}

// Published figures are rounded, so each is met within half a unit of its last digit.

TEST(GaussianFilters, MatchTheBeacon) {
  for (const auto& row : {std::array{5.0, 4.204341, 0.496636, 3.231473}, {5.14, 4.34, 1.256325, 3.34}}) {
    LinearSystem system = walk(3.34, 0.01, 0.0025, 0.0004);
    system.sensor = one(-1);
    system.reading_offset = one(row[0]);
    for (const Path& path : smooth_with_each(system, {{{}, one(NAN)}, {one(1), one(0.8)}})) {
      EXPECT_NEAR(path[1].mean[0], row[1], 5e-7);
      EXPECT_NEAR(path[1].covariance(0, 0), 1.0 / 2580, 1e-15);
      EXPECT_NEAR(path[1].log_evidence, row[2], 5e-7);
      EXPECT_NEAR(path[0].mean[0], row[3], 5e-7);
      EXPECT_NEAR(std::sqrt(path[0].covariance(0, 0)), 0.047414, 5e-7);
    }
  }
}

TEST(GaussianFilters, SmoothAsLeastSquaresDo) {
  for (const Path& path : smooth_with_each(walk(3, 1, 1, 1), {{{}, one(NAN)}, {one(5), one(7)}})) {
    EXPECT_NEAR(path[0].mean[0], 8.0 / 3, 1e-12);
    EXPECT_NEAR(path[1].mean[0], 22.0 / 3, 1e-12);
  }
}

TEST(GaussianFilters, MatchTheWarehousePath) {
  Series series;
  VectorXd at = two(5, 6);
  for (int k = 1; k <= 14; ++k) {
    const VectorXd control = k <= 9 ? two(5, 0) : two(0, 5);
    at += control;
    series.push_back({control, 100 * at + std::pow(-1, k) * two(30, -30)});
  }
  for (const Path& path : smooth_with_each(gps(), series)) {
    EXPECT_LT(gap(path[0].mean, two(9.787503, 6.212497)), 5e-7);
    EXPECT_LT(gap(path[6].mean, two(39.724771, 6.275229)), 5e-7);
    EXPECT_LT(gap(path[13].mean, two(50.287348, 30.712652)), 5e-7);
    EXPECT_NEAR(std::sqrt(path[0].covariance(0, 0)), 0.255191, 5e-7);
    EXPECT_NEAR(std::sqrt(path[6].covariance(1, 1)), 0.293606, 5e-7);
    EXPECT_NEAR(std::sqrt(path[13].covariance(0, 0)), 0.296751, 5e-7);
    EXPECT_NEAR(path[13].log_evidence, -173.500114, 5e-7);
  }
}

// A link is that row, divided by its diagonal.
TEST(InformationFilter, GivesTheFirstRowOfTheSquareRootSystem) {
  InformationFilter filter(gps());
  filter.remember();
  filter.update(two(1038.61635761, 632.63644323));
  EXPECT_LT(gap(filter.information(), eye(2, 4 + 100.0 / 9)), 1e-12);
  filter.predict(two(5, 0));
  const filters::BackLink& link = filter.links().front();
  const double diagonal = 1 / std::sqrt(link.covariance(0, 0));
  EXPECT_NEAR(diagonal, 3.91933, 5e-6);
  EXPECT_LT(gap(-diagonal * link.gain, eye(2, -0.0637865)), 5e-8);
  EXPECT_LT(gap(diagonal * (link.mean - times(link.gain, link.predicted)), two(39.3312, 24.0585)), 5e-5);
}

void expect_belief(const Path::value_type& estimate, double mean, double variance) {
  EXPECT_NEAR(estimate.mean[0], mean, 5e-5);
  EXPECT_NEAR(estimate.covariance(0, 0), variance, 5e-5);
}

TEST(Filters, MatchTheNile) {
  SKIP_WITHOUT_DATA();
  const Series series = nile(), first{series.front()};
  const LinearSystem system = walk(1000, 100000, 1469.1, 15099);
  for (const Path& path : smooth_with_each(system, first)) expect_belief(path[0], 1104.2581, 13118.2721);
  std::vector<Path> paths = smooth_with_each(system, series);
  paths.push_back(smooth(GridFilter(system, {{{-1500, 3500, 200}}}), series));
  for (const Path& path : paths) {
    expect_belief(path.front(), 1107.3402, 3875.8765);
    expect_belief(path.back(), 798.3703, 4032.1579);
    EXPECT_NEAR(path.back().log_evidence, -639.300724, 5e-7);
  }

  const InformationFilter diffuse(system, {.diffuse = true});
  expect_belief(smooth(diffuse, first)[0], 1120, 15099);
  const Path path = smooth(diffuse, series);
  expect_belief(path.front(), 1111.6683, 4032.1579);
  expect_belief(path.back(), 798.3703, 4032.1579);
  EXPECT_NEAR(path.back().log_evidence, -632.545625, 5e-7);
}

/// The textbook answer: all states and readings as one Gaussian, conditioned on one reading after another.
Path condition_jointly(const LinearSystem& system, const Series& series) {
  const Eigen::Index size = system.start_mean.size(), each = size + system.sensor.rows(), all = each * series.size();
  VectorXd mean = VectorXd::Zero(all);
  MatrixXd root = MatrixXd::Zero(all, all);
  const auto define = [&](Eigen::Index at, Eigen::Index from, const MatrixXd& slope, const VectorXd& offset,
                          const MatrixXd& noise) {
    mean.segment(at, offset.size()) = times(slope, mean.segment(from, size)) + offset;
    root.middleRows(at, offset.size()) = times(slope, root.middleRows(from, size));
    root.block(at, at, offset.size(), offset.size()) = filters::square_root(noise);
  };
  define(0, 0, eye(size, 0), system.start_mean, system.start_covariance);
  for (Eigen::Index at = 0; at < all; at += each) {
    const VectorXd offset = times(system.control, series[at / each].control) + system.state_offset;
    if (at > 0) define(at, at - each, system.transition, offset, system.process_noise);
    define(at + size, at, system.sensor, system.reading_offset, system.reading_noise);
  }
  MatrixXd covariance = times(root, root.transpose());
  double evidence = 0;
  for (Eigen::Index k = 0; k < all; ++k) {
    const double miss = k % each < size ? NAN : series[k / each].measurement[k % each - size] - mean[k];
    if (std::isnan(miss)) continue;
    const VectorXd cross = covariance.col(k);
    evidence += filters::log_density_of(miss, cross[k]);
    mean += cross * miss / cross[k];
    covariance -= times(cross, cross.transpose() / cross[k]);
  }
  Path path;
  for (Eigen::Index at = 0; at < all; at += each) {
    path.push_back({mean.segment(at, size), covariance.block(at, at, size, size), evidence});
  }
  return path;
}

void expect_same(const Path& path, const Path& expected, double tolerance) {
  ASSERT_EQ(path.size(), expected.size());
  for (std::size_t k = 0; k < path.size(); ++k) {
    EXPECT_LT(gap(path[k].mean, expected[k].mean), tolerance) << "step " << k;
    EXPECT_LT(gap(path[k].covariance, expected[k].covariance), tolerance) << "step " << k;
  }
  EXPECT_NEAR(path.back().log_evidence, expected.back().log_evidence, tolerance);
}

TEST(Filters, AgreeOnRandomSystemsWithCorrelatedAndMissingReadings) {
  for (int seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const int size = 1 + seed % 4;
    const LinearSystem system = random_system(dice, size, 1 + seed % 3);
    const Series series = simulate(dice, system, 5, 0.3).series;
    const Path expected = condition_jointly(system, series);
    for (const Path& path : smooth_with_each(system, series)) expect_same(path, expected, 1e-10);
    if (size > 2) continue;
    expect_same(smooth(GridFilter(system, {std::vector<GridAxis>(size, {-10, 10, 40})}), series), expected, 1e-4);
  }
}

TEST(GaussianFilters, TakeSingularMatricesOrSayWhyNot) {
  for (int seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    LinearSystem system = random_system(dice, 3, 2);
    const MatrixXd root = normals(dice, 3);
    system.process_noise = times(root, root.transpose());
    system.transition += eye(3);
    system.transition.col(1).setZero();
    const Series series = simulate(dice, system, 5, 0.2).series;
    for (const Path& path : smooth_with_each(system, series))
      expect_same(path, condition_jointly(system, series), 1e-7);

    system.transition.col(0).setZero();
    EXPECT_THAT([&] { InformationFilter(system).predict(one(0)); }, is_refused_with("fixes part of the state"));
    system.start_covariance.setZero();
    expect_same(smooth(KalmanFilter(system), series), condition_jointly(system, series), 1e-7);
  }
}

TEST(InformationFilter, FitsALineFromADiffuseStart) {
  const LinearSystem line{two(7, 7), eye(2), MatrixXd{{1, 1}, {0, 1}}, {}, {}, eye(2, 0), MatrixXd{{1, 0}}, {}, one(1)};
  InformationFilter filter(line, {.diffuse = true});
  filter.remember();
  filter.predict();
  EXPECT_THAT([&] { filter.smoothed(); }, is_refused_with("unknown"));
  filter.update(one(1));
  EXPECT_NEAR(filter.estimate().covariance(0, 0), 1, 1e-12);
  EXPECT_EQ(filter.estimate().covariance(1, 1), HUGE_VAL);
  EXPECT_EQ(filter.step(one(2)).log_evidence, 0);
  EXPECT_NEAR(filter.step(one(6)).log_evidence, filters::log_density_of(3, 6), 1e-12);
  // Least squares through (1, 1), (2, 2) and (3, 6).
  EXPECT_LT(gap(filter.smoothed(3).mean, two(-2, 2.5)), 1e-12);
  EXPECT_LT(gap(filter.smoothed(3).covariance, MatrixXd{{7.0 / 3, -1}, {-1, 0.5}}), 1e-12);
}

TEST(GaussianFilters, DoNotDependOnTheUnitsOfTheFields) {
  Dice dice(1);
  LinearSystem system = random_system(dice, 3, 2);
  const Series series = simulate(dice, system, 5, 0).series;
  const Path expected = condition_jointly(system, series);
  const MatrixXd to = Eigen::Vector3d(1e9, 1, 1e-9).asDiagonal(), from = Eigen::Vector3d(1e-9, 1, 1e9).asDiagonal();
  system.start_mean = times(to, system.start_mean);
  system.start_covariance = times(times(to, system.start_covariance), to);
  system.transition = times(times(to, system.transition), from);
  system.control = times(to, system.control);
  system.state_offset = times(to, system.state_offset);
  system.process_noise = times(times(to, system.process_noise), to);
  system.sensor = times(system.sensor, from);
  for (Path& path : smooth_with_each(system, series)) {
    for (auto& estimate : path) {
      estimate.mean = times(from, estimate.mean);
      estimate.covariance = times(times(from, estimate.covariance), from);
    }
    expect_same(path, expected, 1e-10);
  }
}

TEST(GaussianFilters, StopBeforeADecayWithoutNoiseTakesTheirDigits) {
  const MatrixXd mixing{{0.75, 0.25}, {0.25, 0.75}};
  const LinearSystem system{two(0, 1), eye(2), mixing, {}, {}, MatrixXd::Ones(2, 2), MatrixXd{{1, 0}}, {}, one(1)};
  const Series series(60, {{}, one(1)});
  EXPECT_THAT([&] { smooth(KalmanFilter(system), series); }, is_refused_with("decays without noise"));
  EXPECT_THAT([&] { smooth(InformationFilter(system), series); }, is_refused_with("decays without noise"));
  EXPECT_THAT(
      [] {
        smooth(InformationFilter(walk(0, 1, 0, 1e-300)), {{{}, one(1)}});
      },
      is_refused_with("has become exact"));
}

TEST(KalmanFilter, KeepsItsDigitsUnderAVaguePrior) {
  KalmanFilter filter(walk(0, 3e14, 1, 1e-4));
  filter.update(one(5));
  EXPECT_NEAR(filter.estimate().covariance(0, 0), 1e-4, 1e-12);
}

TEST(LinearSystem, IsRefusedByMember) {
  const auto with = [](MatrixXd LinearSystem::*member, const MatrixXd& value) {
    LinearSystem system = gps();
    system.*member = value;
    return [=] { checked(system); };
  };
  EXPECT_THAT(with(&LinearSystem::transition, eye(3)), is_refused_with("transition is 3 x 3", "2 x 2"));
  EXPECT_THAT(with(&LinearSystem::control, eye(1)), is_refused_with("control is 1 x 1", "2 x 1"));
  EXPECT_THAT(with(&LinearSystem::sensor, eye(2, NAN)), is_refused_with("sensor", "not finite"));
  EXPECT_THAT(with(&LinearSystem::process_noise, MatrixXd{{1, 0.5}, {0, 1}}),
              is_refused_with("process_noise", "symmetric"));
  for (const MatrixXd& wrong :
       {MatrixXd{{1, 2}, {2, 1}}, MatrixXd{{1e9, 0}, {0, -1e-9}}, MatrixXd{{1, 0.1}, {0.1, 0}}}) {
    EXPECT_THAT(with(&LinearSystem::start_covariance, wrong), is_refused_with("start_covariance", "positive definite"));
  }
  EXPECT_THAT(with(&LinearSystem::reading_noise, MatrixXd::Ones(2, 2)),
              is_refused_with("reading_noise", "positive definite"));
  EXPECT_NO_THROW(with(&LinearSystem::reading_noise, MatrixXd{{1e12, 0}, {0, 1e-12}})());

  KalmanFilter filter(gps());
  EXPECT_THAT([&] { filter.predict(); }, is_refused_with("control has 0"));
  EXPECT_THAT([&] { filter.update(one(1)); }, is_refused_with("measurement has 1"));
  EXPECT_THAT([&] { filter.update(two(1, HUGE_VAL)); }, is_refused_with("reading 2 is infinite"));
  EXPECT_THAT([] { GridFilter(gps(), {{{0, 20, 2000}, {0, 20, 2000}}}); }, is_refused_with("too fine"));
}

}  // namespace
}  // namespace myriad::test
