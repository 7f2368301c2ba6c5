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
  BeamEnds ends;
  ends.reserve(scan.ranges.size());
  for_each_beam(scan, [&](float range, Vec2<double> from, Vec2<double> along) {
    if (scan.is_return(range)) ends.push_back(place_of({from.x + range * along.x, from.y + range * along.y}));
  });
  return ends;
}

BeamEnds thinned(const BeamEnds& ends, std::size_t count) {
  BeamEnds few(std::min(count, ends.size()));
  for (std::size_t i = 0; i < few.size(); ++i) few[i] = ends[i * ends.size() / few.size()];
  return few;
}

}  // namespace myriad
