#pragma once
#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "localization/agreement.hpp"
#include "localization/beam_ends.hpp"
#include "localization/beam_sensor.hpp"
#include "localization/modes.hpp"
#include "localization/wall_distances.hpp"
#include "myriad/localizer_settings.hpp"

namespace myriad {

/// A scan, ready to be weighed.
struct Sweep {
  /// A covered lidar gets no ends: its scan would fit beside any wall.
  explicit Sweep(Scan limited);

  Scan scan;
  BeamEnds ends;
};

/// The map in the forms that scans are compared with. It makes the filter's measurements, each of which is valid until
/// the next. Their sweep must have a return, and `trust` is the power to which its likelihood is raised.
class Sensing {
 public:
  /// A search looks through ever sharper fields.
  static constexpr std::array blurs{0.5, 0.3, 0.18};

  Sensing(const OccupancyGrid& map, const LocalizerSettings& settings);

  /// For a layer of a search.
  Beams blurred(const Sweep& sweep, std::size_t blur, double trust);

  /// For telling apart the places that a search has found.
  Beams among_rivals(const Sweep& sweep, double trust);

  /// For following the robot, which is `expected` somewhere if the belief has one mode.
  Beams following(const Sweep& sweep, double trust, const std::optional<Mode>& expected);

  Viewpoint view(const Sweep& sweep, const Pose2& grid_from_base) const {
    return {on_host_->gaps, grid_from_base, sweep.scan.base_from_laser};
  }
  Agreement agreement(const Sweep& sweep, const Pose2& pose) const { return view(sweep, pose).agreement(sweep.ends); }

 private:
  Sensing(const WallDistances& walls, const LocalizerSettings& settings, const Device& device);
  Beams on_field(const BeamEnds& ends, const FieldBuffer& field, double trust);
  SightLines sight_lines(const Sweep& sweep, double trust);

  double independent_beams_;
  FieldBuffer field_;
  std::vector<FieldBuffer> blurred_;
  std::shared_ptr<const GapsBuffer> on_host_, on_device_;  ///< With the CPU back end they are one.
  std::optional<BeamSensor> beam_sensor_;
  Buffer<Vec2<float>> ends_;
  Buffer<SightLine> lines_;
};

}  // namespace myriad
