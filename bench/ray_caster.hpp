#pragma once
#include "myriad/models/lidar/beam_model.hpp"
#include "myriad/models/lidar_robot.hpp"

namespace myriad::bench {

/// The beam model on a cloud of a known width, about that of a robot which is being tracked.
struct RayCaster {
  using Control = PlanarPose<float>;  ///< The cloud's new centre.
  using Measurement = Rays;

  template <class Real>
  MYRIAD_FN PlanarPose<Real> initial(Random<Real>& random) const {
    return {0.04F * random.normal(), 0.04F * random.normal(), 0.02F * random.normal()};
  }

  template <class Real>
  MYRIAD_FN PlanarPose<Real> move(PlanarPose<Real>, const Control& centre, Random<Real>& random) const {
    const PlanarPose<Real> off = initial(random);
    return {centre.x + off.x, centre.y + off.y, centre.yaw + off.yaw};
  }

  template <class Real>
  MYRIAD_FN Real log_likelihood(PlanarPose<Real> at, const Rays& rays) const {
    return rays.log_likelihood(Vec2<Real>{at.x, at.y}, at.yaw);
  }
};

}  // namespace myriad::bench
