#include <gtest/gtest.h>

#include "filters/linear_systems.hpp"

namespace myriad::test {
namespace {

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
