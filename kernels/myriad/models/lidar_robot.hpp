// A wheeled robot with a planar lidar, on a map. Poses are in the grid's frame, in metres and radians.
#pragma once
#include <cstdint>

#include "myriad/model.hpp"
#include "myriad/models/lidar/beam_model.hpp"
#include "myriad/models/lidar/sight_lines.hpp"

namespace myriad {

template <class Real>
struct PlanarPose {
  Real x, y, yaw;
};

/// What the odometry reports between two updates, in the robot's frame at the first, and how far to trust it.
struct OdometryStep {
  PlanarPose<float> change;
  PlanarPose<float> sd;
  float wild_share, wild_scale;  ///< So many of the particles get so many times the noise: wheels slip.
  float reverse_share;           ///< So many go the opposite way: some odometers report reversing as driving ahead.
};

/// How much a beam's end costs, by where it falls: more with the distance from a wall, up to a limit that tolerates
/// people and furniture (Thrun, Burgard and Fox 2005, section 6.4).
struct LikelihoodField {
  static constexpr int highest_cost = 255;

  LookupTable costs;
  float cells_per_metre;
  Vec2<float> origin;  ///< Where the grid's corner lies in the table, in cells.
  float nats_per_cost;
};

struct Beams {
  Span<Vec2<float>> ends{};  ///< In the robot's frame, in metres.
  LikelihoodField field{};
  float weight = 0;    ///< Of one beam. It is below 1, as neighbouring beams share their errors.
  SightLines sight{};  ///< For a search.
  Rays rays{};         ///< If there are any, they stand in for all of the above.
};

struct LidarRobot {
  using Control = OdometryStep;
  using Measurement = Beams;

  /// The start is about one of these poses, each as likely as the others.
  Span<float> start_x, start_y, start_yaw;
  PlanarPose<float> start_sd;

  template <class Real>
  MYRIAD_FN PlanarPose<Real> initial(Random<Real>& random) const {
    const Real place = random.ordered() * static_cast<float>(start_x.size);
    return wrap(PlanarPose<Real>{look_up(start_x, place) + start_sd.x * random.normal(),
                                 look_up(start_y, place) + start_sd.y * random.normal(),
                                 look_up(start_yaw, place) + start_sd.yaw * random.normal()});
  }

  template <class Real>
  MYRIAD_FN PlanarPose<Real> move(PlanarPose<Real> at, const OdometryStep& step, Random<Real>& random) const {
    const Real fate = random.uniform();
    const Real scale = select(fate < step.wild_share, step.wild_scale, 1.0F);
    // Those that go ahead make up for the others, so that the mean follows the odometry.
    const Real way = select(fate > 1 - step.reverse_share, -1.0F, (1 + step.reverse_share) / (1 - step.reverse_share));
    const Real ahead = way * step.change.x + scale * step.sd.x * random.normal();
    const Real left = way * step.change.y + scale * step.sd.y * random.normal();
    const Real turn = step.change.yaw + scale * step.sd.yaw * random.normal();
    const auto [c, s] = direction(at.yaw);
    return wrap(PlanarPose<Real>{at.x + c * ahead - s * left, at.y + s * ahead + c * left, at.yaw + turn});
  }

  template <class Real>
  MYRIAD_FN Real log_likelihood(PlanarPose<Real> at, const Beams& beams) const {
    if (!beams.rays.empty()) return beams.rays.log_likelihood(Vec2<Real>{at.x, at.y}, at.yaw);
    const LikelihoodField& field = beams.field;
    const float scale = field.cells_per_metre;
    const Real x = field.origin.x + scale * at.x, y = field.origin.y + scale * at.y;
    const Vec2<Real> facing = direction(at.yaw);
    const Real c = scale * facing.x, s = scale * facing.y;
    const Real cost = field.costs.sum(beams.ends.size, [&](std::uint32_t beam) {
      const Vec2<float> end = beams.ends[beam];
      return Vec2<Real>{x + c * end.x - s * end.y, y + s * end.x + c * end.y};
    });
    return -beams.weight * field.nats_per_cost * cost + beams.sight.log_likelihood(Vec2<Real>{at.x, at.y}, facing);
  }

  template <class Real>
  MYRIAD_FN PlanarPose<Real> wrap(PlanarPose<Real> pose) const {
    return {pose.x, pose.y, wrap_angle(pose.yaw)};
  }
};

}  // namespace myriad
