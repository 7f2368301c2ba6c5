// Times a Kalman step of four states and two readings. kalman_filterpy.py runs it beside FilterPy.
#include <array>
#include <cstdio>
#include <ctime>
#include <vector>

#include "myriad/gaussian_filters.hpp"

namespace {

struct Glider {
  template <class Real>
  struct State {
    Real x, y, vx, vy;
  };
  using Measurement = std::array<float, 2>;

  template <class Real>
  State<Real> initial(myriad::Random<Real>& random) const {
    return {random.normal(), random.normal(), random.normal(), random.normal()};
  }
  template <class Real>
  State<Real> move(const State<Real>& at, myriad::Random<Real>& random) const {
    return {at.x + at.vx + 0.25F * random.normal(), at.y + at.vy + 0.25F * random.normal(),
            at.vx + 0.125F * random.normal(), at.vy + 0.125F * random.normal()};
  }
  auto expect(const auto& at) const { return std::array{myriad::Normal{at.x, 0.5F}, myriad::Normal{at.y, 0.5F}}; }
};

myriad::LinearSystem glider_matrices() {
  using Eigen::MatrixXd;
  return {.start_mean = Eigen::VectorXd::Zero(4),
          .start_covariance = MatrixXd::Identity(4, 4),
          .transition = MatrixXd{{1, 0, 1, 0}, {0, 1, 0, 1}, {0, 0, 1, 0}, {0, 0, 0, 1}},
          .process_noise = Eigen::Vector4d(0.25, 0.25, 0.125, 0.125).cwiseAbs2().asDiagonal(),
          .sensor = MatrixXd::Identity(2, 4),
          .reading_noise = 0.25 * MatrixXd::Identity(2, 2)};
}

/// Prints the CPU nanoseconds of a step with its estimate, and the last x.
template <class Model, class Measurement>
void time_steps(const char* name, const Model& model, const Measurement& blank, auto x_of) {
  constexpr int steps = 10'000, passes = 20;
  std::vector<Measurement> readings(steps, blank);
  for (int k = 0; k < steps; ++k) readings[k][0] = std::sin(0.1 * k), readings[k][1] = std::cos(0.1 * k);
  double x = 0;
  const std::clock_t start = std::clock();
  for (int pass = 0; pass < passes; ++pass) {
    myriad::KalmanFilter filter(model);
    for (const auto& reading : readings) x = x_of(filter.step(reading).mean);
  }
  std::printf("%s %.1f %.9f\n", name, 1e9 * (std::clock() - start) / CLOCKS_PER_SEC / steps / passes, x);
}

}  // namespace

int main() try {
  time_steps("model", Glider{}, Glider::Measurement{}, [](const auto& mean) { return mean.x; });
  time_steps("LinearSystem", glider_matrices(), Eigen::VectorXd{{0.0, 0.0}}, [](const auto& mean) { return mean[0]; });
} catch (const std::exception& error) {
  std::puts(error.what());
  return 1;
}
