// The host's share of an annealing layer.
#pragma once
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "myriad/backend.hpp"

namespace myriad::engine {

void check_survival(double survival);

/// The exponent, at most 1, that leaves about `target` as the ESS's share of the count. `survival_at(exponent)` applies
/// an exponent and returns that share; its first call is for `guess`, and its last for the result.
double find_exponent(const std::function<double(double)>& survival_at, double target, double guess);

/// The same for weights in a device's memory, from a few thousand of them. That is mostly right, and saves passes.
double guess_exponent(const Device& device, const float* log2_weights, std::size_t count, double target);

/// The Cholesky factor, as its lower triangle row by row, of noise that has each field's `sd`, plus `spread` squared
/// times the covariance of some draws. `offsets` holds each draw's offset from the mean in turn.
std::vector<float> diffusion_factor(std::span<const float> sd, double spread, std::span<const float> offsets);

}  // namespace myriad::engine
