// What the tests of `LogReader` ask of the scans that it hands out.
#pragma once
#include "bags/robot_bag.hpp"
#include "myriad/localizer.hpp"

namespace myriad::test {

/// Interpolation cuts the circle's arc short by 0.13 mm.
constexpr double exact = 1e-3;

inline void expect_whole(const Reading& reading, std::size_t scans = 30, double tolerance = exact) {
  EXPECT_EQ(reading.entries.size(), scans);
  EXPECT_LT(reading.worst_wall_error(), tolerance);
  EXPECT_THAT(reading.warnings, testing::IsEmpty());
  EXPECT_EQ(reading.skipped, 0);
}

inline auto reading(const RobotBag& bag, const BagSettings& settings = {}) {
  return [=] { return Reading(bag, settings).choice; };
}

inline bool is_scan(const Message& message) { return message.type.ends_with("LaserScan"); }

inline RobotBag long_drive(double seconds) {
  return RobotBag().scans({}, 0, seconds).odometry("/tf", "odom", "base_link", -0.2, seconds + 0.2).mount().sort();
}

/// The RMSE of a localizer's positions, where `delay` turns a stamp back into the time of the drive.
inline double track_error(const Reading& reading, const std::function<double(std::size_t)>& delay = {}) {
  OccupancyGrid room{161, 121, 0.05, {-room_x - 0.025, -room_y - 0.025, 0}, {}};
  room.cells.assign(std::size_t{161} * 121, Cell::occupied);
  for (int j = 1; j < 120; ++j) std::fill_n(&room.cells[j * 161 + 1], 159, Cell::free);
  Localizer localizer(room, {.initial_pose = circling(first_stamp),
                             .particles = 1000,
                             .backend = Backend::cpu,
                             .threads = 1,
                             .prior = {0.02, 0.02}});
  double sum = 0;
  for (std::size_t i = 0; i < reading.entries.size(); ++i) {
    const auto& [scan, odometry] = reading.entries[i];
    const Pose2 truth = circling(scan.time + (delay ? delay(i) : 0));
    sum += std::pow(distance(localizer.update(scan, odometry).map_from_base, truth), 2);
  }
  return std::sqrt(sum / reading.entries.size());
}

/// A perfect track is the baseline, so this is stricter than being within 0.02 m of the untouched bag's.
constexpr double same_track = 0.02;

}  // namespace myriad::test
