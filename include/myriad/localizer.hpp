#pragma once
#include <cstddef>
#include <memory>
#include <vector>

#include "myriad/localizer_settings.hpp"
#include "myriad/occupancy_grid.hpp"
#include "myriad/pose_estimate.hpp"
#include "myriad/scan.hpp"
#include "myriad/shared_cloud.hpp"

namespace myriad {

/// The particles as they are stored: x, y and yaw, in the grid's frame, at the filter's last step. Each stands for the
/// pose `map_from_grid * particle * motion`.
struct SharedPoses {
  SharedCloud cloud;
  Pose2 map_from_grid, motion;
};

/// Monte Carlo localization: finds and follows a robot on a map, from its lidar and its odometry.
class Localizer {
 public:
  /// Starts about `settings.initial_pose`, or without one anywhere in the map's free space. Throws InputError.
  explicit Localizer(const OccupancyGrid& map, const LocalizerSettings& settings = {});
  Localizer(Localizer&&) noexcept;
  Localizer& operator=(Localizer&&) noexcept;
  ~Localizer();

  /// Takes the next scan, and the odometry at its time. Throws InputError, and changes nothing, if that or the scan's
  /// time, angles, mount or sweep is not finite.
  PoseEstimate update(const Scan& scan, const Pose2& odom_from_base);

  /// With `settings.smooth`: the poses that have had their `smooth_lag` steps of hindsight since the last call, one for
  /// each scan, in order. `all` settles the others too, as at the end of a log.
  std::vector<StampedPose> smoothed(bool all = false);

  /// Equally weighted draws from the belief, in the map's frame, for showing it.
  std::vector<Pose2> cloud(std::size_t draws) const;

  SharedPoses share() const;
  std::size_t particles() const;
  const Device& device() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace myriad
