// One model source, on each number type.
#include <gtest/gtest.h>

#include <numeric>
#include <random>
#include <set>
#include <vector>

#include "engine/models.hpp"
#include "myriad/buffer.hpp"

namespace myriad::test {
namespace {

static_assert(Model<Corridor> && RunsOn<Corridor, Lanes>);
static_assert(Model<TwoHeadings> && !RunsOn<TwoHeadings, Lanes>);

struct WrongMove : Corridor {
  float move(auto at, float step, auto& /*random*/) const { return at.x + step; }
};
struct CountsInItsState : Corridor {
  struct State {
    float x;
    int visits;
  };
  State initial(auto& /*random*/) const { return {}; }
};
struct HoldsAContainer : Corridor {
  std::vector<float> beacons;
};
static_assert(!Model<WrongMove> && !HasConstMoveReturningState<WrongMove>);
static_assert(!Model<CountsInItsState> && !StateIsStructOfFloats<CountsInItsState>);
static_assert(!Model<HoldsAContainer> && !ModelAndInputsArePlainValues<HoldsAContainer>);

TEST(NumberTypes, ADualNumberDifferentiatesAModel) {
  using Real = Dual<1>;
  Random<Real> nudge(0);
  const Corridor model{5};
  EXPECT_NEAR(model.move(Position{Real(4)}, 1, nudge).x.slopes[0], 0.05, 1e-8);
  // The derivative of -(0.8 - (5 - x))^2 / (2 0.02^2) at 4.21.
  EXPECT_NEAR(log_likelihood(model, Position{Real::variable(4.21, 0)}, 0.8F).slopes[0], -25, 1e-3);
  EXPECT_DOUBLE_EQ(max(direction(Real::variable(0.3, 0)).y, 0.0F).slopes[0], std::cos(0.3));
}

TEST(NumberTypes, DualSlopesAgreeWithDifferences) {
  const auto formula = [](auto x) {
    auto sum = myriad::atan2(sin(x), 2.0F - x) + atan2(0.5F, x) + atan2(x, 1.5F) + exp2(x) / sqrt(1 + square(x));
    sum *= exp(-x) + cos(x) * floor(x) - nearbyint(x) + 1 / x;
    sum -= select(x > 1.0F, wrap_angle(3.0F * x), min(x, 0.2F)) + log_normal(0.5F, x, 2.0F + abs(x));
    return sum;
  };
  for (const double x : {-1.3, 0.1, 0.7, 2.2}) {
    const auto result = formula(Dual<1>::variable(x, 0));
    EXPECT_NEAR(result.value, formula(x), 1e-6);
    EXPECT_NEAR(result.slopes[0], (formula(x + 1e-6) - formula(x - 1e-6)) / 2e-6, 1e-5);
  }
  const std::array values{3.0F, 5.0F};
  EXPECT_EQ(look_up({values.data(), 2}, Dual<1>::variable(1.5, 0)).value, 5);
  const TableBuffer buffer(device_for(Backend::cpu), std::vector<std::uint8_t>(16, 7), 4, 0);
  EXPECT_EQ(buffer.table().at(Vec2<Dual<1>>{1.5, 2.5}).value, 7);
}

TEST(NumberTypes, LanesAgreeWithDoubles) {
  const auto formula = [](auto x) {
    return select(x > 1.0F, wrap_angle(3.0F * x), max(direction(x).y, 0.2F)) + log_normal(0.5F, x, 2.0F + abs(x));
  };
  const auto input = [](int lane) { return 0.9F * lane - 1.3F; };
  const auto results = to_lanes(formula(from_lanes<Lanes>(input)));
  for (int lane = 0; lane < lane_count<Lanes>; ++lane) EXPECT_NEAR(results[lane], formula(double{input(lane)}), 1e-5);
}

/// Each particle's first draws, particle by particle.
template <class Real, class Source>
std::vector<float> drawn(Source&& noise, std::uint32_t count, std::uint32_t draws, auto draw) {
  std::vector<float> all(std::size_t{count} * draws);
  for (std::uint32_t first = 0; first < count; first += lane_count<Real>) {
    Random<Real> random(noise, first, count);
    for (std::uint32_t k = 0; k < draws; ++k) {
      const auto numbers = to_lanes(draw(random, k));
      for (std::size_t lane = 0; lane < numbers.size(); ++lane) all[(first + lane) * draws + k] = numbers[lane];
    }
  }
  return all;
}

TEST(Noise, NormalsFollowTheNormalLawAndAreUnrelated) {
  constexpr std::uint32_t count = 40'000, draws = 6;
  const auto normal = [](auto& random, std::uint32_t /*k*/) { return random.normal(); };
  for (auto all :
       {drawn<float>(Noise{5, 9}, count, draws, normal), drawn<Lanes>(NoiseRows({5, 9}), count, draws, normal)}) {
    const double root = std::sqrt(all.size());
    // The next draw, and the particles that are a neighbour, share a block of bits, a transform, or a place in a strip.
    for (const std::uint32_t lag : {1U, draws, 64 * draws, 128 * draws, 256 * draws}) {
      const auto of_squares = [](double a, double b) { return (a * a - 1) * (b * b - 1) / 2; };
      EXPECT_LT(std::abs(std::inner_product(all.begin() + lag, all.end(), all.begin(), 0.0)), 5 * root);
      EXPECT_LT(std::abs(std::inner_product(all.begin() + lag, all.end(), all.begin(), 0.0, std::plus(), of_squares)),
                5 * root);
    }

    std::ranges::sort(all);
    double gap = 0;  // Kolmogorov's: it passes 2.5 / root once in 100,000 samples.
    for (std::size_t i = 0; i < all.size(); ++i) {
      gap = std::max(gap, std::abs(std::erfc(-all[i] / std::sqrt(2)) / 2 - (i + 0.5) / all.size()));
    }
    EXPECT_LT(gap, 2.5 / root);
  }
}

TEST(Noise, OnLanesDependsOnTheParticleAndTheDrawAlone) {
  constexpr std::uint32_t count = 512, draws = 300;  // More than there are rows.
  const auto all = drawn<Lanes>(NoiseRows({5, 9}), count, draws, [](auto& random, std::uint32_t k) {
    return k % 3 == 0 ? random.uniform() : random.normal();
  });
  for (const std::uint32_t first : {496U, 0U, 272U}) {
    for (const std::uint32_t k : {299U, 0U, 128U, 129U})
      EXPECT_EQ(to_lanes(NoiseRows({5, 9}).at(first, k, k % 3 != 0))[1], all[(first + 1) * draws + k]);
  }
  EXPECT_GT(std::set(all.begin(), all.end()).size(), 0.99 * all.size());
}

TEST(LookupTable, SumsTheCellsUnderAnyPointsAsAPlainLoopDoes) {
  constexpr int width = 37, height = 21, outside = 200;
  std::mt19937 random(1);
  std::vector<std::uint8_t> rows(std::size_t{width} * height);
  for (auto& cell : rows) cell = random();
  const TableBuffer buffer(device_for(Backend::cpu), rows, width, outside);

  std::uniform_real_distribution<float> near(-5, 42);
  const std::array wild{NAN, infinity, -infinity, 1e30F, -1e30F, 3e9F};
  const auto coordinate = [&](int /*lane*/) {
    return random() % 20 == 0 ? wild[random() % wild.size()] : near(random);
  };
  for (std::uint32_t count = 0; count < 40; ++count) {
    std::vector<Vec2<Lanes>> points(count);
    for (auto& point : points) point = {from_lanes<Lanes>(coordinate), from_lanes<Lanes>(coordinate)};
    const auto sums = to_lanes(buffer.table().sum(count, [&](std::uint32_t i) { return points[i]; }));

    for (int lane = 0; lane < lane_count<Lanes>; ++lane) {
      const auto point = [&](std::uint32_t i) {
        return Vec2<float>{to_lanes(points[i].x)[lane], to_lanes(points[i].y)[lane]};
      };
      int expected = 0;
      for (std::uint32_t i = 0; i < count; ++i) {
        const auto [x, y] = point(i);
        const bool is_inside = x >= 1 && x < width - 1 && y >= 1 && y < height - 1;
        expected += is_inside ? rows[static_cast<int>(y) * width + static_cast<int>(x)] : outside;
      }
      EXPECT_EQ(sums[lane], expected);
      EXPECT_EQ(buffer.table().sum(count, point), expected);
    }
  }
}

}  // namespace
}  // namespace myriad::test
