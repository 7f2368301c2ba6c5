#pragma once
#include <functional>

namespace myriad::engine {

/// The exponent, at most 1, that leaves about `target` as the ESS's share of the count. `survival_at(exponent)` applies
/// an exponent and returns that share; its first call is for 1, and its last for the result.
double find_exponent(const std::function<double(double)>& survival_at, double target);

}  // namespace myriad::engine
