// Linear systems and their series, for the tests of filtering and of learning.
#pragma once
#include <fstream>

#include "myriad/gaussian_filters.hpp"
#include "myriad/learning.hpp"
#include "simulation/dice.hpp"
#include "support/files.hpp"

namespace myriad::test {

using Eigen::MatrixXd, Eigen::VectorXd;
using Series = std::vector<SeriesStep>;
using Path = std::vector<filters::EstimateOf<LinearSystem>>;

inline VectorXd one(double x) { return VectorXd::Constant(1, x); }
inline VectorXd two(double x, double y) { return Eigen::Vector2d(x, y); }
inline MatrixXd eye(int size, double scale = 1) { return scale * MatrixXd::Identity(size, size); }
inline MatrixXd times(const MatrixXd& a, const MatrixXd& b) { return a.lazyProduct(b); }
inline double gap(const MatrixXd& a, const MatrixXd& b) { return (a - b).cwiseAbs().maxCoeff<Eigen::PropagateNaN>(); }

inline MatrixXd normals(Dice& dice, int rows, int columns = 1, double sd = 1) {
  return MatrixXd::NullaryExpr(rows, columns, [&] { return dice.normal(sd); });
}

Path smooth(auto filter, const Series& series) {
  filter.remember();
  filter.update(series.front().measurement);
  for (std::size_t k = 1; k < series.size(); ++k) filter.advance(series[k].control, series[k].measurement);
  return filter.smoothed();
}

/// x' = x + u + N(0, q), z = x + N(0, r).
inline LinearSystem walk(double mean, double variance, double q, double r) {
  return {one(mean), one(variance), one(1), one(1), {}, one(q), one(1), {}, one(r)};
}

inline LinearSystem gps() {
  return {two(10, 6), eye(2, 0.25), eye(2), eye(2), {}, eye(2, 4), eye(2, 100), {}, eye(2, 900)};
}

inline Series nile() {
  std::ifstream file(data / "series/nile.csv");
  Series series;
  std::string line;
  std::getline(file, line);
  while (std::getline(file, line)) series.push_back({one(0), one(std::stod(line.substr(line.find(',') + 1)))});
  return series;
}

inline LinearSystem random_system(Dice& dice, int size, int readings) {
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

inline Simulated simulate(Dice& dice, const LinearSystem& given, int steps, double missing, double control_sd = 1) {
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

}  // namespace myriad::test
