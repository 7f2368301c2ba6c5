// The words that let one model source run on any number type: `float` on a GPU thread, `Lanes` on the CPU,
// `double` and dual numbers in the Gaussian filters.
#pragma once
#include <array>
#include <cmath>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <limits>

#ifdef __CUDACC__
#define MYRIAD_FN __host__ __device__ __forceinline__
#else
#define MYRIAD_FN inline
#include <xsimd/xsimd.hpp>
#endif

namespace myriad {

inline constexpr float pi = 3.14159265358979F;
inline constexpr float infinity = std::numeric_limits<float>::infinity();

// NOLINTBEGIN(misc-unused-using-decls): models use them.
using std::abs, std::atan2, std::cos, std::exp, std::exp2, std::floor, std::log, std::nearbyint, std::sin, std::sqrt;

#ifndef __CUDACC__
using xsimd::abs, xsimd::atan2, xsimd::cos, xsimd::exp, xsimd::exp2, xsimd::floor, xsimd::log, xsimd::nearbyint,
    xsimd::sin, xsimd::sqrt;
// NOLINTEND(misc-unused-using-decls)

/// One float for each of the CPU's vector lanes.
using Lanes = xsimd::batch<float>;

inline Lanes select(Lanes::batch_bool_type condition, Lanes yes, Lanes no) { return xsimd::select(condition, yes, no); }
#endif

/// Stands in for `if`, which cannot branch on several particles at once.
MYRIAD_FN auto select(std::same_as<bool> auto condition, auto yes, auto no) { return condition ? yes : no; }

MYRIAD_FN auto min(auto a, auto b) { return myriad::select(a < b, a, b); }
MYRIAD_FN auto max(auto a, auto b) { return myriad::select(a > b, a, b); }
#if !defined(__CUDACC__) && XSIMD_WITH_SSE2
// One instruction each, which treats NaN as the above do.
inline Lanes min(Lanes a, Lanes b) { return xsimd::min(a, b); }
inline Lanes max(Lanes a, Lanes b) { return xsimd::max(a, b); }
inline Lanes min(Lanes a, float b) { return xsimd::min(a, Lanes(b)); }
inline Lanes max(Lanes a, float b) { return xsimd::max(a, Lanes(b)); }
#endif
MYRIAD_FN auto square(auto x) { return x * x; }

/// The same direction, within half a turn of zero.
MYRIAD_FN auto wrap_angle(auto angle) { return angle - 2 * pi * nearbyint(angle * (0.5F / pi)); }

/// Aligned so that a GPU loads two floats at once.
template <class Real>
struct alignas(alignof(Real) > 8 ? alignof(Real) : 8) Vec2 {
  Real x, y;
};

/// The unit vector at an angle: its cosine and sine, for little more than the cost of one.
template <class Real>
MYRIAD_FN Vec2<Real> direction(Real angle) {
  if constexpr (requires { sincos(angle); }) {
    const auto both = sincos(angle);
    return {both.second, both.first};
  } else {
    return {cos(angle), sin(angle)};
  }
}

/// The log of the density of N(mean, sd^2) at x.
MYRIAD_FN auto log_normal(auto x, auto mean, auto sd) {
  return -0.5F * square((x - mean) * (1.0F / sd)) - log(2.50662827F * sd);
}

/// The sum of `weights[k] * values[k]`, from `begin` to before `end`.
template <class Real>
MYRIAD_FN Real weighted_sum(const float* weights, const Real* values, int begin, int end) {
  Real a(0), b(0), c(0), d(0);  // Chains that do not wait for each other.
  for (; begin + 4 <= end; begin += 4) {
    a += weights[begin] * values[begin];
    b += weights[begin + 1] * values[begin + 1];
    c += weights[begin + 2] * values[begin + 2];
    d += weights[begin + 3] * values[begin + 3];
  }
  for (; begin < end; ++begin) a += weights[begin] * values[begin];
  return (a + b) + (c + d);
}

/// How many particles a number of this type holds.
template <class Real>
inline constexpr int lane_count = sizeof(Real) / sizeof(float);  // NOLINT(bugprone-sizeof-expression)

/// The same bytes as another type, such as a state as an array of its fields.
template <class To, class From>
MYRIAD_FN To bytes_as(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof to);
  return to;
}

/// The number whose lane k holds `value_of(k)`.
template <class Real>
MYRIAD_FN Real from_lanes(auto value_of) {
  std::array<float, lane_count<Real>> values;
  for (int lane = 0; lane < lane_count<Real>; ++lane) values[lane] = value_of(lane);
  return bytes_as<Real>(values);
}

template <class Real>
MYRIAD_FN auto to_lanes(const Real& x) {
  return bytes_as<std::array<float, lane_count<Real>>>(x);
}

}  // namespace myriad
