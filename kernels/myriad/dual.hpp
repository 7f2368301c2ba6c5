// The number on which the Gaussian and grid filters run a model, to find its derivatives. `model.hpp` includes it,
// since a call such as `myriad::sin(x)` sees only the overloads that are declared before the model.
#pragma once
#ifndef __CUDACC__
#include <array>
#include <cmath>
#include <compare>
#include <cstdint>
#include <numbers>
#include <type_traits>

#include "myriad/random.hpp"
#include "myriad/table.hpp"

namespace myriad {

/// A value with its derivatives by `Slots` variables. With `OnlyLinear`, whatever would bend it fails to compile.
template <int Slots, bool OnlyLinear = false>
struct Dual {
  double value;
  std::array<double, Slots> slopes{};

  Dual(double constant = 0) : value(constant) {}

  static Dual variable(double value, int slot) {
    Dual x(value);
    x.slopes[slot] = 1;
    return x;
  }

  /// A curved function of this number, given its value and its derivative here.
  Dual chain(double result, double derivative) const {
    static_assert(!OnlyLinear,
                  "KalmanFilter needs a linear model, but this one multiplies, compares or applies a function to its "
                  "state or noise. Use ExtendedKalmanFilter.");
    Dual y(result);
    // What does not vary stays so, even where the derivative is infinite.
    for (int k = 0; k < Slots; ++k) y.slopes[k] = slopes[k] == 0 ? 0 : derivative * slopes[k];
    return y;
  }

  /// The value, for a use that has no derivative.
  double plain() const { return chain(value, 0).value; }

  friend Dual operator+(Dual a, const Dual& b) {
    a.value += b.value;
#pragma GCC unroll 16
    for (int k = 0; k < Slots; ++k) a.slopes[k] += b.slopes[k];
    return a;
  }
  friend Dual operator*(Dual a, double b) {
    a.value *= b;
#pragma GCC unroll 16
    for (int k = 0; k < Slots; ++k) a.slopes[k] *= b;
    return a;
  }
  friend Dual operator*(double a, const Dual& b) { return b * a; }
  friend Dual operator*(const Dual& a, const Dual& b) { return a * b.value + b.chain(0, a.value); }
  friend Dual operator/(const Dual& a, double b) { return a * (1 / b); }
  friend Dual operator/(const Dual& a, const Dual& b) { return a * b.chain(1 / b.value, -1 / square(b.value)); }
  friend Dual operator-(const Dual& a) { return a * -1.0; }
  friend Dual operator-(const Dual& a, const Dual& b) { return a + -b; }

  Dual& operator+=(const auto& other) { return *this = *this + other; }
  Dual& operator-=(const auto& other) { return *this = *this - other; }
  Dual& operator*=(const auto& other) { return *this = *this * other; }
  Dual& operator/=(const auto& other) { return *this = *this / other; }

  friend bool operator==(const Dual& a, const Dual& b) { return a.plain() == b.plain(); }
  friend std::partial_ordering operator<=>(const Dual& a, const Dual& b) { return a.plain() <=> b.plain(); }
};

template <class T>
inline constexpr bool is_dual = false;
template <int Slots, bool OnlyLinear>
inline constexpr bool is_dual<Dual<Slots, OnlyLinear>> = true;
template <class T>
concept DualNumber = is_dual<T>;

auto abs(DualNumber auto x) { return x.chain(std::abs(x.value), x.value < 0 ? -1 : 1); }
auto sqrt(DualNumber auto x) { return x.chain(std::sqrt(x.value), 0.5 / std::sqrt(x.value)); }
auto exp(DualNumber auto x) { return x.chain(std::exp(x.value), std::exp(x.value)); }
auto exp2(DualNumber auto x) { return exp(x * std::numbers::ln2); }
auto log(DualNumber auto x) { return x.chain(std::log(x.value), 1 / x.value); }
auto sin(DualNumber auto x) { return x.chain(std::sin(x.value), std::cos(x.value)); }
auto cos(DualNumber auto x) { return x.chain(std::cos(x.value), -std::sin(x.value)); }
auto floor(DualNumber auto x) { return x.chain(std::floor(x.value), 0); }
auto nearbyint(DualNumber auto x) { return x.chain(std::nearbyint(x.value), 0); }

template <DualNumber Real>
Real atan2(Real y, std::type_identity_t<Real> x) {
  const double squared = square(x.value) + square(y.value);
  return y.chain(std::atan2(y.value, x.value), x.value / squared) + x.chain(0, -y.value / squared);
}
auto atan2(double y, DualNumber auto x) { return atan2(decltype(x)(y), x); }

/// Whole turns change no direction, so a linear model may use this.
auto wrap_angle(DualNumber auto angle) {
  angle.value = std::remainder(angle.value, 2 * std::numbers::pi);
  return angle;
}

// To look-ups, a dual number is one lane. What they find is constant within a cell.
template <DualNumber Real>
inline constexpr int lane_count<Real> = 1;
template <DualNumber Real>
Real from_lanes(auto value_of) {
  return value_of(0);
}
template <DualNumber Real>
auto to_lanes(const Real& x) {
  return std::array{static_cast<float>(x.plain())};
}
std::uint32_t index_within(DualNumber auto x, std::uint32_t last) { return index_within(to_lanes(x)[0], last); }

/// Noise as variables: each draw stands at its mean, and takes the next free slot.
template <int Slots, bool OnlyLinear>
class Random<Dual<Slots, OnlyLinear>> {
 public:
  using Real = Dual<Slots, OnlyLinear>;

  explicit Random(int first_slot, double uniform_value = 0.5) : next_(first_slot), uniform_value_(uniform_value) {}

  Real normal() { return draw(0); }
  Real uniform() {
    if (next_ < Slots) is_uniform_[next_] = true;
    return draw(uniform_value_);
  }
  Real ordered() { return uniform(); }

  /// How many slots it would have taken to hold all the draws.
  int slots_needed() const { return next_; }
  const std::array<bool, Slots>& is_uniform() const { return is_uniform_; }

 private:
  Real draw(double value) {
    const int slot = next_++;
    return slot < Slots ? Real::variable(value, slot) : value;
  }

  int next_;
  double uniform_value_;
  std::array<bool, Slots> is_uniform_{};
};

}  // namespace myriad
#endif
