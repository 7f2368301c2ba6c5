// The filters, their smoothers and learning, on linear systems with known answers.
#include <gtest/gtest.h>

#include <fstream>

#include "myriad/gaussian_filters.hpp"
#include "myriad/grid_filter.hpp"
#include "myriad/learning.hpp"
#include "simulation/dice.hpp"
#include "support/files.hpp"

namespace myriad::test {
namespace {

using Eigen::MatrixXd, Eigen::VectorXd;
using Series = std::vector<SeriesStep>;
using Path = std::vector<filters::EstimateOf<LinearSystem>>;

VectorXd one(double x) { return VectorXd::Constant(1, x); }
VectorXd two(double x, double y) { return Eigen::Vector2d(x, y); }
MatrixXd eye(int size, double scale = 1) { return scale * MatrixXd::Identity(size, size); }
MatrixXd times(const MatrixXd& a, const MatrixXd& b) { return a.lazyProduct(b); }
double gap(const MatrixXd& a, const MatrixXd& b) { return (a - b).cwiseAbs().maxCoeff<Eigen::PropagateNaN>(); }

MatrixXd normals(Dice& dice, int rows, int columns = 1, double sd = 1) {
  return MatrixXd::NullaryExpr(rows, columns, [&] { return dice.normal(sd); });
}

Path smooth(auto filter, const Series& series) {
  filter.remember();
  filter.update(series.front().measurement);
  for (std::size_t k = 1; k < series.size(); ++k) filter.advance(series[k].control, series[k].measurement);
  return filter.smoothed();
}

std::vector<Path> smooth_with_each(const LinearSystem& system, const Series& series) {
  return {smooth(KalmanFilter(system), series), smooth(ExtendedKalmanFilter(system), series),
          smooth(InformationFilter(system), series)};
}

/// x' = x + u + N(0, q), z = x + N(0, r).
LinearSystem walk(double mean, double variance, double q, double r) {
  return {one(mean), one(variance), one(1), one(1), {}, one(q), one(1), {}, one(r)};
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

LinearSystem gps() { return {two(10, 6), eye(2, 0.25), eye(2), eye(2), {}, eye(2, 4), eye(2, 100), {}, eye(2, 900)}; }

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

Series nile() {
  std::ifstream file(data / "series/nile.csv");
  Series series;
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) series.push_back({one(0), one(std::stod(line.substr(line.find(',') + 1)))});
  return series;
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

LearntSystem learn_nile(const LearningSettings& settings) {
  return learn(walk(1000, 100000, 10000, 10000), {.process_noise = true, .reading_noise = true}, nile(), settings);
}
VectorXd variances(const LearntSystem& learnt) {
  return two(learnt.system.reading_noise(0, 0), learnt.system.process_noise(0, 0));
}

TEST(Learning, MatchesTheFirstRoundsOnTheNile) {
  SKIP_WITHOUT_DATA();
  EXPECT_LT(gap(variances(learn_nile({.rounds = 1})), two(9749.3837, 8765.0858)), 5e-5);
  EXPECT_LT(gap(variances(learn_nile({.rounds = 10})), two(11719.8736, 4713.5525)), 5e-5);
}

TEST(Learning, FindsThePeakOfTheNilesWholeRecording) {
  SKIP_WITHOUT_DATA();
  const LearntSystem learnt = learn_nile({.rounds = 500, .tolerance = 0});
  EXPECT_LT(gap(variances(learnt), two(15114.97, 1456.82)), 0.01);
  EXPECT_NEAR(learnt.log_evidence.back(), -639.300677, 5e-7);
  EXPECT_LT(gap(variances(learn_nile({.rounds = 600, .tolerance = 0, .diffuse = true})), two(15098.52, 1469.18)), 0.01);
}

LinearSystem random_system(Dice& dice, int size, int readings) {
  const auto covariance = [&](int rows) -> MatrixXd {
    const MatrixXd root = normals(dice, rows, rows, 0.4);
    return times(root, root.transpose()) + eye(rows, 0.5);
  };
  return {
      normals(dice, size),         covariance(size), normals(dice, size, size, 0.4),     normals(dice, size, 1, 0.3),
      normals(dice, size, 1, 0.3), covariance(size), normals(dice, readings, size, 0.5), normals(dice, readings),
      covariance(readings)};
}

struct Simulated {
  Series series;
  std::vector<VectorXd> states;
};

Simulated simulate(Dice& dice, const LinearSystem& given, int steps, double missing, double control_sd = 1) {
  const LinearSystem system = checked(given);
  const auto draw = [&](const MatrixXd& covariance) {
    return times(filters::square_root(covariance), normals(dice, covariance.rows()));
  };
  Simulated run;
  VectorXd x = system.start_mean + draw(system.start_covariance);
  for (int k = 0; k < steps; ++k) {
    const VectorXd u = normals(dice, system.control.cols(), 1, control_sd);
    if (k > 0)
      x = times(system.transition, x) + times(system.control, u) + system.state_offset + draw(system.process_noise);
    VectorXd z = times(system.sensor, x) + system.reading_offset + draw(system.reading_noise);
    for (double& reading : z) reading = dice.chance(missing) ? NAN : reading;
    run.series.push_back({u, z});
    run.states.push_back(x);
  }
  return run;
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

double pooled_sd(const MatrixXd& covariance) { return std::sqrt(covariance.diagonal().mean()); }

// The three problems of Dellaert and Hutchinson, section 4.6, each within five standard errors of the truth.
TEST(Learning, FindsSensorsAndMotionFromKnownStates) {
  Dice dice(1);
  for (const MatrixXd& sensor : {MatrixXd{{100.0}}, MatrixXd{{10, 20}, {30, 40}, {50, 60}}}) {
    const int size = sensor.cols(), count = sensor.rows();
    Simulated run;
    for (int k = 0; k < 200; ++k) {
      const double x = dice.uniform(0, 100);
      run.states.emplace_back(two(x, dice.uniform(0, 50)).head(size));
      run.series.push_back({{}, times(sensor, run.states.back()) + normals(dice, count, 1, 30)});
    }
    const LinearSystem guess{run.states[0], eye(size), eye(size), {}, {}, eye(size), 0 * sensor, {}, eye(count)};
    const LinearSystem learnt =
        learn_from_states(guess, {.sensor = true, .reading_noise = true}, run.series, run.states);
    EXPECT_LT(gap(learnt.sensor, sensor), 5 * (size == 1 ? 0.037 : 0.111));
    EXPECT_NEAR(pooled_sd(learnt.reading_noise), 30, 5 * (size == 1 ? 1.5 : 0.87));
  }
  const Simulated run = simulate(dice, gps(), 501, 0, 5);
  LinearSystem guess = gps();
  guess.transition = guess.control = guess.process_noise = eye(2, 0);
  const Unknowns motion{.transition = true, .control = true, .process_noise = true};
  const LinearSystem learnt = learn_from_states(guess, motion, run.series, run.states);
  EXPECT_LT(gap(learnt.transition, eye(2)), 0.02);
  EXPECT_LT(gap(learnt.control, eye(2)), 5 * 2 / (5 * std::sqrt(500)));
  EXPECT_NEAR(pooled_sd(learnt.process_noise), 2, 5 * 0.045);
  EXPECT_EQ(learnt.sensor, guess.sensor);

  EXPECT_THAT(
      [&] {
        learn_from_states(guess, motion, {run.series[0], run.series[1]}, {run.states[0], run.states[1]});
      },
      is_refused_with("too short", "motion"));
  EXPECT_THAT([&] { learn_from_states(guess, motion, run.series, {}); }, is_refused_with("a state", "501 steps"));
  EXPECT_THAT([&] { learn(guess, motion, {{{}, one(1)}}); }, is_refused_with("step 1", "2 readings"));
  EXPECT_THAT([&] { learn(guess, motion, {}); }, is_refused_with("empty"));
}

TEST(Learning, RaisesTheEvidenceInEveryRound) {
  for (int seed = 0; seed < 3; ++seed) {
    Dice dice(seed);
    const Series series = simulate(dice, random_system(dice, 2, 3), 40, 0.25).series;
    const Unknowns all{true, true, true, true, true, true, true, true};
    const auto evidence = learn(random_system(dice, 2, 3), all, series, {.rounds = 8}).log_evidence;
    EXPECT_EQ(evidence.size(), 9);
    EXPECT_TRUE(std::ranges::is_sorted(evidence));
  }
}

TEST(Learning, EndsOnAPeakOfAWholeRecordingWithGaps) {
  Dice dice(4);
  const LinearSystem truth = random_system(dice, 2, 3);
  const Series series = simulate(dice, truth, 150, 0.25).series;
  const auto peak_of = [&](const Unknowns& unknowns, std::initializer_list<MatrixXd LinearSystem::*> members) {
    const LearntSystem learnt = learn(truth, unknowns, series, {.rounds = 5000});
    EXPECT_TRUE(learnt.converged);
    for (int trial = 0; trial < 20; ++trial) {
      for (const auto member : members) {
        LinearSystem nudged = learnt.system;
        MatrixXd& matrix = nudged.*member;
        MatrixXd nudge = normals(dice, matrix.rows(), matrix.cols(), 1e-3);
        if (member == &LinearSystem::process_noise || member == &LinearSystem::reading_noise) {
          nudge += nudge.transpose().eval();
        }
        matrix += nudge;
        EXPECT_LT(smooth(KalmanFilter(nudged), series).back().log_evidence, learnt.log_evidence.back());
      }
    }
  };
  peak_of({.transition = true, .control = true, .state_offset = true, .process_noise = true},
          {&LinearSystem::transition, &LinearSystem::control, &LinearSystem::process_noise});
  peak_of({.sensor = true, .reading_offset = true, .reading_noise = true},
          {&LinearSystem::sensor, &LinearSystem::reading_noise});
}

}  // namespace
}  // namespace myriad::test
