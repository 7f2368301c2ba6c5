#pragma once
#include <cstdint>

#include "simulation/robot.hpp"

namespace myriad {

class OutputFolder;

constexpr double default_tour_seconds = 105;  ///< About 100 m, and about one lap.

struct Recording {
  std::size_t scans = 0;
  double metres = 0;
  Pose2 start;
};

/// Stages map.yaml, map.pgm, log.clf and truth.tum of a robot in a generated building. The caller commits them.
Recording record_simulation(OutputFolder& folder, std::uint64_t seed, double seconds = default_tour_seconds,
                            const RobotSettings& settings = {});

}  // namespace myriad
