#pragma once
#include <cstddef>
#include <optional>

#include "localization/odometry.hpp"
#include "localization/places.hpp"
#include "localization/sensing.hpp"
#include "myriad/particle_filter.hpp"

namespace myriad {

/// How many particles it takes to search some free space, or without any the surroundings of the last pose.
std::size_t search_count(const Places& space, const LocalizerSettings& settings);

/// Looks for the places where one scan may have been taken, by annealing. It can take the map a slice at a time.
class MapSearch {
 public:
  /// A share of the particles goes near `last_pose`, if there is one; all do, if the space is empty.
  MapSearch(Places space, std::optional<Pose2> last_pose, std::size_t particles, Sweep sweep, const Milestone& when,
            const LocalizerSettings& settings);

  /// Searches the next slice, and returns how many particles that took.
  std::size_t advance(Sensing& sensing);
  bool is_done() const { return slice_ == slices_; }

  const Places& found() const { return found_; }
  const Sweep& sweep() const { return sweep_; }
  const Milestone& when() const { return when_; }

 private:
  Places space_, found_;
  Sweep sweep_;
  Milestone when_;
  std::size_t slice_ = 0, slices_;
  FilterSettings filter_settings_;
  std::optional<ParticleFilter<LidarRobot>> filter_;
};

}  // namespace myriad
