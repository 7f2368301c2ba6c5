#include "localization/beam_ends.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace myriad {

Scan limited(Scan scan, const LocalizerSettings::Sensor& sensor) {
  scan.range_min = std::max(scan.range_min, static_cast<float>(sensor.min_range));
  if (sensor.max_range) scan.range_max = std::min(scan.range_max, static_cast<float>(*sensor.max_range));
  if (!sensor.max_beams) return scan;
  const auto returns =
      static_cast<std::size_t>(std::ranges::count_if(scan.ranges, [&](float range) { return scan.is_return(range); }));
  if (returns <= *sensor.max_beams) return scan;
  // Returns are thinned apart from the rest, so that their number is exact and their share stays.
  std::array<std::size_t, 2> seen{};
  for (float& range : scan.ranges) {
    if (seen[scan.is_return(range)]++ * *sensor.max_beams % returns >= *sensor.max_beams) range = NAN;
  }
  return scan;
}

BeamEnds beam_ends(const Scan& scan) {
  const Pose2& mount = scan.base_from_laser;
  BeamEnds ends;
  if (!is_finite(mount) || !is_finite(scan.sweep) || !std::isfinite(scan.angle_min + scan.angle_increment)) return ends;
  ends.reserve(scan.ranges.size());
  const double share = 1 / std::max(1.0, scan.ranges.size() - 1.0);
  const Pose2 swept = scan.sweep * mount;
  const Vec2<double> shift{share * (swept.x - mount.x), share * (swept.y - mount.y)};
  // Turning one vector from beam to beam spares a sine and a cosine each.
  const Vec2<double> turn = direction(scan.angle_increment + share * scan.sweep.yaw);
  Vec2<double> from{mount.x, mount.y}, ray = direction(mount.yaw + scan.angle_min);
  for (const float range : scan.ranges) {
    if (scan.is_return(range)) {
      ends.push_back({static_cast<float>(from.x + range * ray.x), static_cast<float>(from.y + range * ray.y)});
    }
    from = {from.x + shift.x, from.y + shift.y};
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
