#pragma once
#include <cstddef>
#include <vector>

#include "myriad/localizer_settings.hpp"
#include "myriad/numbers.hpp"
#include "myriad/scan.hpp"

namespace myriad {

using BeamEnds = std::vector<Vec2<float>>;

/// The scan within the settings' limits of range and count. Readings that are left out become NaN.
Scan limited(Scan scan, const LocalizerSettings::Sensor& sensor);

/// Where a scan's returns end, in the robot's frame at the scan's time.
BeamEnds beam_ends(const Scan& scan);

/// The weight of each of `count` beams, which together count as `independent` at most.
inline double beam_weight(std::size_t count, double independent) { return min(1.0, independent / count); }

/// At most `count` of them, evenly spread.
BeamEnds thinned(const BeamEnds& ends, std::size_t count);

}  // namespace myriad
