// Points and rotations in three dimensions, for any number type. Either operand may be plain floats.
#pragma once
#include "myriad/numbers.hpp"

namespace myriad {

template <class Real>
struct Vec3 {
  Real x, y, z;
};

template <class Real>
MYRIAD_FN Vec3<Real> operator+(const Vec3<Real>& a, const Vec3<Real>& b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}

template <class Real>
MYRIAD_FN Vec3<Real> operator-(const Vec3<Real>& a, const Vec3<Real>& b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}

template <class Real>
MYRIAD_FN Vec3<Real> operator*(const Real& scale, const Vec3<Real>& a) {
  return {scale * a.x, scale * a.y, scale * a.z};
}

template <class A, class B>
MYRIAD_FN auto dot(const Vec3<A>& a, const Vec3<B>& b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

template <class Real>
MYRIAD_FN Vec3<Real> cross(const Vec3<Real>& a, const Vec3<Real>& b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// A unit quaternion.
template <class Real>
struct Rotation {
  Real w, x, y, z;

  MYRIAD_FN Vec3<Real> operator()(const Vec3<Real>& point) const {
    const Vec3<Real> axis{x, y, z}, half = cross(axis, point), twice = half + half;
    return point + w * twice + cross(axis, twice);
  }
};

template <class A, class B>
MYRIAD_FN Rotation<B> operator*(const Rotation<A>& a, const Rotation<B>& b) {
  return {a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z, a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
          a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x, a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

/// The rotation about a vector whose length is 4 tan(angle / 4). That is near the angle itself up to half a turn, and
/// takes no trigonometry (modified Rodrigues parameters).
template <class Real>
MYRIAD_FN Rotation<Real> rotation_by(const Vec3<Real>& turn) {
  const Real scale = 8.0F / (16.0F + dot(turn, turn));
  return {4.0F * scale - 1.0F, scale * turn.x, scale * turn.y, scale * turn.z};
}

}  // namespace myriad
