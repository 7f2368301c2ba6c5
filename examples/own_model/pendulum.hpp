#pragma once
#include "myriad/model.hpp"

template <class Real>
struct Swing {
  Real angle, speed;
};

struct Pendulum {
  using Measurement = float;  // Where a camera sees the bob, left to right.

  template <class Real>
  MYRIAD_FN Swing<Real> initial(myriad::Random<Real>& random) const {
    return {0.8F + 0.2F * random.normal(), 0.2F * random.normal()};
  }
  template <class Real>
  MYRIAD_FN Swing<Real> move(Swing<Real> at, myriad::Random<Real>& random) const {
    const Real speed = at.speed - 0.981F * myriad::sin(at.angle) + 0.05F * random.normal();
    return {at.angle + 0.1F * speed, speed};
  }
  MYRIAD_FN auto expect(auto at) const { return myriad::Normal{myriad::sin(at.angle), 0.05F}; }
};
