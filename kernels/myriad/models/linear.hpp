#pragma once
#include "myriad/model.hpp"

namespace myriad {

/// A linear Gaussian model of `Size` fields:   x' = transition x + push + N(0, process noise).
/// A smaller one leaves its last fields at zero.
template <int Size>
struct LinearGaussian {
  using Vector = std::array<float, Size>;
  using Square = std::array<Vector, Size>;  ///< Row by row.

  template <class Real>
  struct State {
    std::array<Real, Size> fields;
  };
  using Control = Vector;  ///< The push: what the controls add to each field.

  /// Any number of linear readings, correlated or missing, reduce to this log likelihood:
  ///   constant - |rows x - values|^2 / 2.
  struct Measurement {
    Square rows;
    Vector values;
    float constant;
  };

  Vector start_mean;
  Square start_root, transition, process_root;  ///< A root times its transpose is a covariance.

  MYRIAD_FN auto initial(auto& random) const {
    State<decltype(random.normal())> x;
    for (int i = 0; i < Size; ++i) x.fields[i] = start_mean[i];
    return with_noise(x, start_root, random);
  }

  template <class Real>
  MYRIAD_FN State<Real> move(const State<Real>& x, const Control& push, auto& random) const {
    State<Real> next;
    for (int i = 0; i < Size; ++i) next.fields[i] = dot(transition[i], x) + push[i];
    return with_noise(next, process_root, random);
  }

  template <class Real>
  MYRIAD_FN Real log_likelihood(const State<Real>& x, const Measurement& z) const {
    Real sum(z.constant);
    for (int i = 0; i < Size; ++i) sum -= 0.5F * square(dot(z.rows[i], x) - z.values[i]);
    return sum;
  }

 private:
  template <class Real>
  MYRIAD_FN static Real dot(const Vector& row, const State<Real>& x) {
    Real sum(0);
    for (int i = 0; i < Size; ++i) sum += row[i] * x.fields[i];
    return sum;
  }

  template <class Real>
  MYRIAD_FN static State<Real> with_noise(State<Real> x, const Square& root, auto& random) {
    for (int column = 0; column < Size; ++column) {
      const Real noise = random.normal();
      for (int row = 0; row < Size; ++row) x.fields[row] += root[row][column] * noise;
    }
    return x;
  }
};

}  // namespace myriad
