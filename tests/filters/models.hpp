#pragma once
#include "myriad/model.hpp"

namespace myriad::test {

template <class Real>
struct Spot {
  Real x;
};
template <class Real>
Spot(Real) -> Spot<Real>;

/// One step toward a beacon (Davison 2003, figure 1).
struct Hallway {
  using Control = float;
  using Measurement = float;
  float beacon = 5, start_sd = 0.1F, move_sd = 0.05F;

  auto initial(auto& random) const { return Spot{3.34F + start_sd * random.normal()}; }
  auto move(auto at, float step, auto& random) const { return Spot{at.x + step + move_sd * random.normal()}; }
  auto expect(auto at) const { return Normal{beacon - at.x, 0.02F}; }
};

/// Drives in a curve, and reads the range and the bearing of a landmark. Floats hold its numbers exactly.
struct Rover {
  template <class Real>
  struct State {
    Real x, y, heading;
  };
  using Control = float;
  struct Measurement {
    float range, bearing;
  };

  template <class Real>
  State<Real> initial(Random<Real>& random) const {
    return {0.5F * random.normal(), 0.5F * random.normal(), 2.75F + 0.25F * random.normal()};
  }
  template <class Real>
  State<Real> move(State<Real> at, float distance, Random<Real>& random) const {
    const Real length = distance + 0.125F * random.normal();
    const Vec2<Real> ahead = direction(at.heading);
    return {at.x + length * ahead.x, at.y + length * ahead.y, at.heading + 0.25F + 0.0625F * random.normal()};
  }
  auto expect(auto at) const {
    const auto dx = 3.0F - at.x, dy = 2.0F - at.y;
    return std::array{Normal{myriad::sqrt(dx * dx + dy * dy), 0.25F},
                      Normal{myriad::atan2(dy, dx) - at.heading, 0.125F, true}};
  }
  auto wrap(auto at) const {
    at.heading = wrap_angle(at.heading);
    return at;
  }
};

/// A heading that turns, and is read. It is linear on the circle.
struct Compass {
  using Control = float;
  using Measurement = float;
  float start;

  auto initial(auto& random) const { return Spot{start + 0.2F * random.normal()}; }
  auto move(auto at, float turn, auto& random) const { return Spot{wrap_angle(at.x + turn + 0.1F * random.normal())}; }
  auto expect(auto at) const { return Normal{at.x, 0.2F, true}; }
  auto wrap(auto at) const { return Spot{wrap_angle(at.x)}; }
};

}  // namespace myriad::test
