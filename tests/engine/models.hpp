// Models with known answers, and models that expose the engine's workings.
#pragma once
#include "myriad/model.hpp"

namespace myriad::test {

template <class Real>
struct Position {
  Real x;
};
template <class Real>
Position(Real) -> Position<Real>;

/// One step toward a beacon (Davison 2003, figure 1).
struct Corridor {
  using Control = float;
  using Measurement = float;
  float beacon;

  MYRIAD_FN auto initial(auto& random) const { return Position{3.34F + 0.10F * random.normal()}; }
  MYRIAD_FN auto move(auto at, float step, auto& random) const {
    return Position{at.x + step + 0.05F * random.normal()};
  }
  MYRIAD_FN auto log_likelihood(auto at, float range) const { return log_normal(range, beacon - at.x, 0.02F); }
};

/// Constant velocity, with the position measured. It has no control.
struct Coasting {
  template <class Real>
  struct State {
    Real position, velocity;
  };
  using Measurement = float;
  static constexpr float position_sd = 0.3F, velocity_sd = 0.2F, reading_sd = 1.5F;

  template <class Real>
  MYRIAD_FN State<Real> initial(Random<Real>& random) const {
    return {random.normal(), random.normal()};
  }
  template <class Real>
  MYRIAD_FN State<Real> move(State<Real> at, Random<Real>& random) const {
    return {at.position + at.velocity + position_sd * random.normal(), at.velocity + velocity_sd * random.normal()};
  }
  MYRIAD_FN auto log_likelihood(auto at, float reading) const { return log_normal(reading, at.position, reading_sd); }
};

/// Each particle is its own index and never moves; the measurement lists the log-likelihoods by index.
struct Numbered {
  using Measurement = Span<float>;

  template <class Real>
  MYRIAD_FN Position<Real> initial(Random<Real>& random) const {
    return {random.index()};
  }
  MYRIAD_FN auto move(auto at, auto& /*random*/) const { return at; }
  MYRIAD_FN auto log_likelihood(auto at, Span<float> list) const { return look_up(list, at.x); }
};

/// Written for plain floats, with a branch: headings of `angle` and `-angle`, half each.
struct TwoHeadings {
  struct State {
    float heading;
  };
  using Measurement = float;
  float angle;

  MYRIAD_FN State initial(Random<float>& random) const {
    if (random.ordered() < 0.5F) return {angle};
    return {-angle};
  }
  /// Half of the particles break.
  MYRIAD_FN State move(State at, Random<float>& /*random*/) const { return {at.heading * sqrtf(at.heading / angle)}; }
  MYRIAD_FN float log_likelihood(State /*at*/, float value) const { return value; }
  MYRIAD_FN State wrap(State at) const { return {wrap_angle(at.heading)}; }
};

/// A wide state: a standard normal about `centre`, and a likelihood that peaks sharply where every field is the
/// reading.
template <int Size>
struct Peak {
  static constexpr int size = Size;
  template <class Real>
  struct State {
    Real field[size];
  };
  using Measurement = float;
  float centre = 0, sd = 1;
  float shared_sd = 0;  ///< Of noise that all fields have in common.
  float sharpness = 100;

  template <class Real>
  MYRIAD_FN State<Real> initial(Random<Real>& random) const {
    State<Real> state;
    const Real common = shared_sd * random.normal();
    for (Real& field : state.field) field = centre + common + sd * random.normal();
    return state;
  }
  MYRIAD_FN auto move(auto at, auto& /*random*/) const { return at; }
  template <class Real>
  MYRIAD_FN Real log_likelihood(const State<Real>& at, float reading) const {
    Real sum(0);
    for (const Real& field : at.field) sum -= 0.5F * square(sharpness * (field - reading));
    return sum;
  }
};

using Wide = Peak<12>;
using VeryWide = Peak<40>;

}  // namespace myriad::test
