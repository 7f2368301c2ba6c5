#pragma once
#include <Eigen/Core>
#include <cstddef>

#include "localization/agreement.hpp"
#include "myriad/localizer_settings.hpp"

namespace myriad {

/// What the scans have shown of how exact the map and the lidar are. A cloud is as wide as the settings' caution makes
/// it, whether they are exact or not.
class MapErrors {
 public:
  void add(const Misfit& misfit);

  /// The covariance of the pose's error, from that of the cloud.
  Eigen::Matrix3d calibrated(const Eigen::Matrix3d& cloud, const LocalizerSettings::Sensor& sensor) const;

 private:
  std::size_t scans_ = 0;
  Misfit last_;
  double shared_ = 0, own_ = 0;      ///< Over the last few scans.
  double misses_ = 0, opposed_ = 0;  ///< Over the last few hundred.
};

}  // namespace myriad
