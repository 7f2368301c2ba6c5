#pragma once
#include <cstddef>
#include <map>
#include <optional>
#include <vector>

#include "localization/map_errors.hpp"
#include "localization/modes.hpp"
#include "localization/odometry.hpp"
#include "localization/places.hpp"
#include "localization/sensing.hpp"
#include "myriad/particle_filter.hpp"

namespace myriad {

/// One particle filter over the robot's pose in the grid's frame: when it steps, how many particles it keeps, and what
/// it makes of them. Between steps, odometry carries it on.
class Belief {
 public:
  enum class Origin : std::uint8_t { given, searched };

  /// The robot was at one of the places at `when`. The count never rises above `particles`.
  Belief(const Places& places, Origin origin, std::size_t particles, const Milestone& when,
         const LocalizerSettings& settings);

  /// Weighs the scan, unless it shows nothing new. Returns whether it did.
  bool follow(const Sweep& sweep, const Milestone& now, Sensing& sensing);

  /// How the latest scans of all lidars, this one included, lie on the map. It must have a return.
  Agreement judge(const Sweep& sweep, const Milestone& now, const Sensing& sensing);

  /// Heaviest first; there is always one.
  std::vector<Mode> modes(const Milestone& now, std::size_t most) const;
  Pose2 pose(const Milestone& now) const { return modes_.front().mean * motion(now); }
  std::vector<Pose2> cloud(const Milestone& now, std::size_t draws) const;

  std::size_t steps() const { return steps_; }
  /// Since the last step.
  Pose2 motion(const Milestone& now) const { return now.since(stepped_); }
  /// The pose at an earlier step, given the scans since. The settings must ask for smoothing.
  Pose2 smoothed(std::size_t steps_back) const;

  /// Whether nearly all of the belief is around its pose.
  bool is_sure() const { return is_sure_; }
  double ess() const { return ess_; }
  const ParticleFilter<LidarRobot>& filter() const { return filter_; }

 private:
  struct Judged {
    Agreement agreement;
    double seconds = 0;
  };

  double trust_in(const Sweep& sweep, const Milestone& now, const Sensing& sensing);
  Mode carried(Mode mode, const Milestone& now) const;
  std::size_t summarize();
  void adapt_count(std::size_t bins);

  LocalizerSettings settings_;
  std::size_t most_particles_;
  StartBuffer start_;
  ParticleFilter<LidarRobot> filter_;

  Milestone stepped_;
  std::map<int, Milestone> weighed_;  ///< When each lidar last was.
  std::map<int, Judged> judged_;
  std::optional<double> searched_;  ///< The travel at which a search found the places, until one of them has won.
  double rest_trust_ = 0;           ///< What has been given to the present view, during that.
  std::vector<Mode> modes_;
  bool is_sure_ = false;
  double ess_ = 0;
  std::size_t steps_ = 0;
  MapErrors map_errors_;
};

}  // namespace myriad
