#include "myriad/tempering.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "myriad/error.hpp"

namespace myriad::engine {

double find_exponent(const std::function<double(double)>& survival_at, double target) {
  if (!(target > 0 && target < 1))
    throw InputError(fmt::format("survival is {}; give a share between 0 and 1", target));
  constexpr double tolerance = 0.02;
  constexpr int max_tries = 16;

  // log(-log survival) against log exponent is nearly a line, of slope 2 while the weights are mild and flatter as
  // they peak, so a few secant steps settle it. Each costs a pass.
  const auto straighten = [](double survival) { return std::log(-std::log(std::clamp(survival, 1e-12, 1 - 1e-9))); };
  double low = std::log(1e-12), high = 0, x = 0, slope = 1;
  double survival = survival_at(1);
  if (survival >= target) return 1;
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

}  // namespace myriad::engine
