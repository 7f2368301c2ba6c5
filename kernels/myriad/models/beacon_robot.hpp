#pragma once
#include "myriad/model.hpp"

namespace myriad {

/// A robot that drives ahead and measures its range to one beacon. It is so cheap that timing it times the engine.
struct BeaconRobot {
  template <class Real>
  struct State {
    Real x, y, heading;
  };
  using Control = float;      ///< The distance driven, in metres.
  using Measurement = float;  ///< The range, in metres.

  float beacon_x = -5;
  float range_sd = 0.1F;

  MYRIAD_FN State<float> initial(auto& /*random*/) const { return {0, 0, 0}; }

  template <class Real>
  MYRIAD_FN State<Real> move(State<Real> at, float distance, Random<Real>& random) const {
    const Real heading = at.heading + 0.02F * random.normal();
    const Real length = distance + 0.05F * random.normal();
    const Vec2<Real> ahead = direction(heading);
    return {at.x + length * ahead.x, at.y + length * ahead.y, heading + 0.02F * random.normal()};
  }

  MYRIAD_FN auto log_likelihood(auto at, float range) const {
    return log_normal(range, sqrt(square(at.x - beacon_x) + square(at.y)), range_sd);
  }
};

}  // namespace myriad
