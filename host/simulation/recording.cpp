#include "simulation/recording.hpp"

#include <cmath>

#include "formats/output_folder.hpp"
#include "myriad/formats/carmen.hpp"
#include "myriad/formats/ros_map.hpp"
#include "myriad/formats/tum.hpp"
#include "simulation/tour.hpp"

namespace myriad {

Recording record_simulation(OutputFolder& folder, std::uint64_t seed, double seconds, const RobotSettings& settings) {
  const Building building = generate_building(seed);
  SimulatedRobot robot(building, seed, settings);
  write_ros_map(folder.stage("map.yaml"), building.grid);
  std::ostream &log = folder.open("log.clf"), &truth = folder.open("truth.tum");

  Recording recording = {.start = building.tour.front()};
  for (Pose2 last = recording.start; recording.scans < std::round(seconds / scan_period); ++recording.scans) {
    const SimulatedStep step = robot.next();
    write_carmen(log, step.entry);
    write_tum(truth, {step.entry.scan.time, step.map_from_base});
    recording.metres += distance(last, step.map_from_base);
    last = step.map_from_base;
  }
  return recording;
}

}  // namespace myriad
