// The warehouse robot of Dellaert and Hutchinson, Introduction to Robotics and Perception, chapter 4. Lengths are in
// metres. The floor has 100 x 50 cells of 1 m, centred on whole coordinates.
#pragma once
#include "myriad/model.hpp"

namespace myriad::warehouse {

inline constexpr int length = 100, width = 50;
inline constexpr int beacons = 8;
inline constexpr float no_beacon = -1, beacon_reach = 8;

template <class Real>
struct Position {
  Real x, y;
};

/// Four shelves stand 17 m apart, with a beacon at each end.
MYRIAD_FN Position<float> beacon(int id) { return {24.0F + 17 * (id % 4), id < 4 ? 9.5F : 39.5F}; }

/// From the middle of the nearest shelf.
template <class Real>
MYRIAD_FN Position<Real> shelf_offset(Position<Real> at) {
  const Real shelf = min(max(nearbyint((at.x - 24.0F) * (1.0F / 17)), Real(0)), Real(3));
  return {abs(at.x - 24.0F - 17.0F * shelf), abs(at.y - 24.5F)};
}

/// How many cells lie between a cell and the nearest shelf, with square corners. Negative within one.
template <class Real>
MYRIAD_FN Real cells_to_shelf(Position<Real> cell) {
  const Position<Real> offset = shelf_offset(cell);
  return max(offset.x - 5.0F, offset.y - 15.5F);
}

/// The same for the walls. Negative off the floor.
template <class Real>
MYRIAD_FN Real cells_to_wall(Position<Real> cell) {
  return min(min(cell.x, float{length - 1} - cell.x), min(cell.y, float{width - 1} - cell.y));
}

/// The velocity that three omni wheels give, from their speeds in rad/s. They stand at 0, 120 and 240 degrees, and
/// what their speeds have in common only turns the robot on the spot.
MYRIAD_FN Position<float> velocity(float first, float second, float third) {
  constexpr float wheel_radius = 0.2F, root_three = 1.7320508F;
  return {wheel_radius * (third - second) / root_three, wheel_radius * (2 * first - second - third) / 3};
}

/// The robot with its GPS-like sensor alone, which every filter takes:
///   at' = at + displacement + N(0, motion_sd^2),   reading = gps_scale at + N(0, gps_sd^2).
struct GpsRobot {
  using Control = Position<float>;  ///< The displacement.
  using Measurement = std::array<float, 2>;

  Position<float> start;
  float start_sd, motion_sd, gps_scale, gps_sd;

  MYRIAD_FN auto initial(auto& random) const {
    return Position<decltype(random.normal())>{start.x + start_sd * random.normal(),
                                               start.y + start_sd * random.normal()};
  }

  template <class Real>
  MYRIAD_FN Position<Real> move(Position<Real> at, Control by, auto& random) const {
    return {at.x + by.x + motion_sd * random.normal(), at.y + by.y + motion_sd * random.normal()};
  }

  template <class Real>
  MYRIAD_FN std::array<Normal<Real>, 2> expect(Position<Real> at) const {
    return {{{gps_scale * at.x, gps_sd}, {gps_scale * at.y, gps_sd}}};
  }
};

/// The robot with all three sensors, and perhaps no idea of where it starts.
struct Robot {
  using Control = GpsRobot::Control;
  /// NaN is a missing reading.
  struct Measurement {
    float proximity;  ///< 1 within two cells of a shelf or a wall, else 0. It never errs.
    float beacon;     ///< The one that RFID hears, or `no_beacon`.
    float range;      ///< To that beacon.
    GpsRobot::Measurement gps;
  };

  GpsRobot base;
  float range_sd;
  bool starts_anywhere;

  MYRIAD_FN auto initial(auto& random) const {
    using State = decltype(base.initial(random));
    return starts_anywhere ? State{float{length} * random.uniform(), float{width} * random.uniform()}
                           : base.initial(random);
  }

  MYRIAD_FN auto move(auto at, Control by, auto& random) const { return base.move(at, by, random); }

  template <class Real>
  MYRIAD_FN Real log_likelihood(Position<Real> at, const Measurement& z) const {
    const Position<Real> cell{floor(at.x + 0.5F), floor(at.y + 0.5F)};
    Real sum = log_density(base.expect(at), z.gps);
    const auto require = [&](auto condition) { sum = select(condition, sum, Real(-infinity)); };

    if (!std::isnan(z.proximity)) {
      const Real clearance = min(cells_to_shelf(cell), cells_to_wall(cell));
      require(clearance >= 0.0F);
      require(z.proximity == 0 ? clearance >= 2.0F : clearance < 2.0F);
    }
    if (z.beacon == no_beacon) {
      const Position<Real> offset = shelf_offset(cell);
      require(square(offset.x) + square(offset.y - 15.0F) > square(beacon_reach));
    } else if (!std::isnan(z.beacon)) {
      const Position<float> heard = beacon(static_cast<int>(z.beacon));
      const Real distance = sqrt(square(at.x - heard.x) + square(at.y - heard.y));
      // As in the book, without the density's constant.
      if (!std::isnan(z.range)) sum -= 0.5F * square((distance - z.range) * (1 / range_sd));
      require(distance <= beacon_reach);
    }
    return sum;
  }
};

}  // namespace myriad::warehouse
