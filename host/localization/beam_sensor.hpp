#pragma once
#include <cstdint>
#include <memory>

#include "localization/wall_distances.hpp"
#include "myriad/localizer_settings.hpp"
#include "myriad/models/lidar/beam_model.hpp"
#include "myriad/scan.hpp"

namespace myriad {

/// Holds what the beam model needs on a device, and turns scans into its measurements.
///
/// A beam is of one of four kinds, by the shares in the settings. `hit` reads the wall, with Gaussian noise. `short`
/// meets something unmapped at an exponentially distributed range, unless the wall comes first. `max` gives no return,
/// and `random` any range within the lidar's reach.
class BeamSensor {
 public:
  /// Builds a table of ranges, if the settings leave room for one. The walls must be on the device.
  BeamSensor(std::shared_ptr<const GapsBuffer> walls, const LocalizerSettings& settings, const Device& device);

  /// Valid until the next call, and empty if the scan tells nothing. `trust` scales the log likelihood.
  Rays rays(const Scan& scan, double trust);

  /// 0 without a table.
  std::size_t table_bytes() const { return table_.bytes(); }

 private:
  /// These give a ray all but its direction, from lengths in metres. `span` is the lidar's reach.
  Ray returned(double range, double span) const;
  Ray unreturned(double span) const;
  double wall_share(double range) const;

  std::shared_ptr<const GapsBuffer> walls_;
  LocalizerSettings::Beam mixture_;  ///< Its shares sum to 1.
  double sigma_, independent_beams_;
  Buffer<std::uint8_t> ranges_;
  RangeTable table_;
  Buffer<Ray> rays_;
};

}  // namespace myriad
