#pragma once
#include <algorithm>
#include <cstddef>
#include <vector>

#include "myriad/localizer_settings.hpp"
#include "myriad/models/lidar/wall_gaps.hpp"
#include "myriad/scan.hpp"

namespace myriad {

using BeamEnds = std::vector<Vec2<float>>;

inline Vec2<float> place_of(const Pose2& pose) { return {static_cast<float>(pose.x), static_cast<float>(pose.y)}; }

/// Calls `visit(range, from, along)` for each reading, with where the lidar was and which way the beam pointed, in the
/// robot's frame at the scan's time.
void for_each_beam(const Scan& scan, auto visit) {
  const Pose2 mount = scan.base_from_laser, swept = scan.sweep * mount;
  const double share = 1 / std::max(1.0, scan.ranges.size() - 1.0);
  const Vec2<double> shift{share * (swept.x - mount.x), share * (swept.y - mount.y)};
  // Turning one vector from beam to beam spares a sine and a cosine each.
  const Vec2<double> turn = direction(scan.angle_increment + share * scan.sweep.yaw);
  Vec2<double> from{mount.x, mount.y}, along = direction(mount.yaw + scan.angle_min);
  for (const float range : scan.ranges) {
    visit(range, from, along);
    from = {from.x + shift.x, from.y + shift.y};
    along = turned(along, turn);
  }
}

/// The scan within the settings' limits of range and count. Readings that are left out become NaN.
Scan limited(Scan scan, const LocalizerSettings::Sensor& sensor);

/// Where a scan's returns end, in the robot's frame at the scan's time.
BeamEnds beam_ends(const Scan& scan);

/// The weight of each of `count` beams, which together count as `independent` at most.
inline double beam_weight(std::size_t count, double independent) { return min(1.0, independent / count); }

/// At most `count` of them, evenly spread.
BeamEnds thinned(const BeamEnds& ends, std::size_t count);

}  // namespace myriad
