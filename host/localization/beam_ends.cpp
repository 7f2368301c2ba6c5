#include "localization/beam_ends.hpp"

#include <algorithm>
#include <cmath>

namespace myriad {

BeamEnds beam_ends(const Scan& scan) {
  const Pose2& mount = scan.base_from_laser;
  BeamEnds ends;
  if (!is_finite(mount) || !std::isfinite(scan.angle_min + scan.angle_increment)) return ends;
  ends.reserve(scan.ranges.size());
  // Turning one vector from beam to beam spares a sine and a cosine each.
  const Vec2<double> turn = direction(scan.angle_increment);
  Vec2<double> ray = direction(mount.yaw + scan.angle_min);
  for (const float range : scan.ranges) {
    if (scan.is_return(range)) {
      ends.push_back({static_cast<float>(mount.x + range * ray.x), static_cast<float>(mount.y + range * ray.y)});
    }
    ray = {turn.x * ray.x - turn.y * ray.y, turn.y * ray.x + turn.x * ray.y};
  }
  return ends;
}

BeamEnds thinned(const BeamEnds& ends, std::size_t count) {
  BeamEnds few(std::min(count, ends.size()));
  for (std::size_t i = 0; i < few.size(); ++i) few[i] = ends[i * ends.size() / few.size()];
  return few;
}

}  // namespace myriad
