#include "report/scale.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "report/round_number.hpp"

namespace myriad {
namespace {

constexpr double nothing = std::numeric_limits<double>::quiet_NaN();
constexpr double tiny = 1e-200, huge = 1e200;  // Beyond these, margins and ticks could underflow or overflow.

std::vector<double> multiples_between(double low, double high, double step) {
  std::vector<double> multiples;
  for (auto i = std::llround(std::ceil(low / step)); i * step <= high; ++i) multiples.push_back(i * step);
  return multiples;
}

std::vector<double> even_ticks(double low, double high) {
  return multiples_between(low, high, round_number_below((high - low) / 3));
}

}  // namespace

Scale::Scale(std::span<const double> values, bool log) : log_(log), low_(HUGE_VAL), high_(-HUGE_VAL) {
  for (const double value : values) {
    const double at = linear(value);  // NaN fails both tests.
    if (at < low_) low_ = at;
    if (at > high_) high_ = at;
  }
  if (low_ > high_) low_ = 0, high_ = 1;

  const bool from_zero = !log && low_ >= 0 && low_ <= high_ / 2;
  const bool constant = high_ - low_ <= 1e-9 * std::abs(high_) + tiny;
  const double half_of_value = std::abs(high_) > tiny ? std::abs(high_) / 2 : 1;
  const double margin = !constant ? 0.04 * (high_ - low_) : log ? 0.35 : half_of_value;
  low_ = from_zero ? 0 : low_ - margin;
  high_ += margin;
}

double Scale::linear(double value) const {
  if (log_) return value > tiny && value < huge ? std::log10(value) : nothing;
  return std::abs(value) < huge ? value : nothing;
}

std::vector<double> Scale::ticks() const {
  if (!log_) return even_ticks(low_, high_);
  const double decades = high_ - low_;
  if (decades < 1) return even_ticks(std::pow(10, low_), std::pow(10, high_));

  const auto factors = decades < 2.5 ? std::vector{1, 2, 5} : std::vector{1};
  std::vector<double> ticks;
  for (const double exponent : multiples_between(std::floor(low_), high_, std::ceil(decades / 8))) {
    for (const int factor : factors) {
      const double tick = factor * std::pow(10, exponent);
      if (fraction(tick) >= 0 && fraction(tick) <= 1) ticks.push_back(tick);
    }
  }
  return ticks;
}

}  // namespace myriad
