#pragma once
#include <functional>
#include <memory>
#include <opencv2/core/mat.hpp>
#include <span>

#include "myriad/occupancy_grid.hpp"
#include "myriad/scan.hpp"
#include "report/scan_record.hpp"

namespace myriad {

/// Films a localization run: the whole map, beside a view that follows the robot.
///
///   video.add(record);
///   if (video.frame_due()) video.add_frame(scan, draws);
///
/// A cloud is a few thousand equally weighted poses in the map's frame.
class LocalizationVideo {
 public:
  static constexpr int frames_per_second = 20;
  static cv::Size size();

  /// The map must outlive the video. `speed_up` is the seconds of log in a second of video. `play` gets every frame.
  LocalizationVideo(const OccupancyGrid& map, double speed_up, std::function<void(const cv::Mat&)> play);
  ~LocalizationVideo();

  /// Opens the video with the belief before the first scan. Optional.
  void add_prior(std::span<const Pose2> cloud, std::size_t particles);

  /// Takes every scan, filmed or not, so that the trail is whole.
  void add(const ScanRecord& record);
  /// Whether to film the scan just added.
  bool frame_due() const;
  void add_frame(const Scan& scan, std::span<const Pose2> cloud);

 private:
  struct Film;
  std::unique_ptr<Film> film_;
};

}  // namespace myriad
