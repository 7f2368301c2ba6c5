#pragma once
#include "myriad/model.hpp"

namespace myriad {

template <class Real>
struct LogVariance {
  Real value;
};

/// Returns whose variance wanders (Chopin and Papaspiliopoulos 2020, after Pitt and Shephard 1999):
///   x' = mu + rho (x - mu) + N(0, sigma^2),   return = N(0, exp(x)).
/// The first x is drawn from the stationary law, so `rho` lies strictly between -1 and 1.
struct StochasticVolatility {
  using Measurement = float;  ///< A return. NaN is a missing one.

  float mu, rho, sigma;

  MYRIAD_FN auto initial(auto& random) const {
    return LogVariance<decltype(random.normal())>{mu + sigma / sqrt(1 - rho * rho) * random.normal()};
  }

  template <class Real>
  MYRIAD_FN LogVariance<Real> move(LogVariance<Real> x, auto& random) const {
    return {mu + rho * (x.value - mu) + sigma * random.normal()};
  }

  /// Spelt out, since the log of the variance is the state itself.
  template <class Real>
  MYRIAD_FN Real log_likelihood(LogVariance<Real> x, float reading) const {
    constexpr float log_two_pi = 1.83787707F;
    if (std::isnan(reading)) return Real(0);
    return -0.5F * (log_two_pi + x.value + reading * reading * exp(-x.value));
  }
};

}  // namespace myriad
