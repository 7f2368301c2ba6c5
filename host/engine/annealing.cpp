#include "myriad/annealing.hpp"

#include <fmt/core.h>

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "myriad/error.hpp"

namespace myriad::engine {
namespace {

/// Fewer columns with the same sum of outer products: most draws repeat their neighbour.
Eigen::MatrixXf merged(const Eigen::Map<const Eigen::MatrixXf>& draws) {
  Eigen::MatrixXf distinct(draws.rows(), draws.cols());
  Eigen::Index count = 0;
  for (Eigen::Index first = 0, end = 1; first < draws.cols(); first = end++) {
    while (end < draws.cols() && draws.col(end) == draws.col(first)) ++end;
    distinct.col(count++) = std::sqrt(static_cast<float>(end - first)) * draws.col(first);
  }
  return distinct.leftCols(count);
}

}  // namespace

void check_survival(double survival) {
  if (!(survival > 0 && survival < 1))
    throw InputError(fmt::format("survival is {}; give a share between 0 and 1", survival));
}

double find_exponent(const std::function<double(double)>& survival_at, double target, double guess) {
  constexpr double tolerance = 0.02;
  constexpr int max_tries = 16;

  // log(-log survival) against log exponent is nearly a line, of slope 2 while the weights are mild and flatter as
  // they peak, so a few secant steps settle it. Each costs a pass.
  const auto straighten = [](double survival) { return std::log(-std::log(std::clamp(survival, 1e-12, 1 - 1e-9))); };
  double low = std::log(1e-12), high = 0, x = std::log(guess), slope = 1;
  double survival = survival_at(guess);
  if (guess == 1 && survival >= target) return 1;
  for (int tries = 0; tries < max_tries && std::abs(survival / target - 1) > tolerance; ++tries) {
    (survival < target ? high : low) = x;
    double next = x + (straighten(target) - straighten(survival)) / slope;
    if (!(next > low && next < high)) next = (low + high) / 2;
    const double next_survival = survival_at(std::exp(next));
    slope = (straighten(next_survival) - straighten(survival)) / (next - x);
    x = next;
    survival = next_survival;
  }
  return std::exp(x);
}

double guess_exponent(const Device& device, const float* log2_weights, std::size_t count, double target) {
  constexpr std::size_t most = 4096;
  const std::size_t runs = count > most ? 8 : 1, run = std::min(count, most) / runs;
  Eigen::ArrayXf logs(runs * run);
  for (std::size_t k = 0; k < runs; ++k)
    device.copy(&logs[k * run], log2_weights + k * (count / runs), run * sizeof(float));
  if (!std::isfinite(logs.maxCoeff())) return 1;
  logs = (logs - logs.maxCoeff()) * std::numbers::ln2_v<float>;
  const auto survival_at = [&](double exponent) {
    const Eigen::ArrayXf weights = (static_cast<float>(exponent) * logs).max(-30).exp();
    return weights.mean() * weights.mean() / weights.square().mean();
  };
  return find_exponent(survival_at, target, 1 / std::max(1.0, -0.1 * logs.max(-1e9F).mean()));
}

std::vector<float> diffusion_factor(std::span<const float> sd, double spread, std::span<const float> offsets) {
  const auto size = static_cast<Eigen::Index>(sd.size());
  const Eigen::Map<const Eigen::MatrixXf> draws(offsets.data(), size, offsets.size() / size);
  Eigen::MatrixXf covariance = Eigen::MatrixXf::Zero(size, size);
  if (draws.cols() > 0)
    covariance.selfadjointView<Eigen::Lower>().rankUpdate(merged(draws), spread * spread / draws.cols());

  // Few particles survive a layer, and by chance they lie in a flat slice of the space. Doubting their correlations
  // lets the cloud leave it.
  constexpr float trust = 0.9F;
  const Eigen::ArrayXf variances = covariance.diagonal().array() + Eigen::ArrayXf::Map(sd.data(), size).square();
  covariance *= trust;
  covariance.diagonal() = variances + 1e-30F;
  const Eigen::MatrixXf lower = covariance.llt().matrixL();
  std::vector<float> factor;
  for (Eigen::Index i = 0; i < size; ++i)
    factor.insert(factor.end(), lower.row(i).begin(), lower.row(i).begin() + i + 1);
  return factor;
}

}  // namespace myriad::engine
