#pragma once
#include <deque>
#include <opencv2/core/mat.hpp>
#include <span>
#include <string>

#include "myriad/scan.hpp"
#include "report/map_view.hpp"
#include "report/scan_record.hpp"

namespace myriad {

/// Draws a run as it stands: a view that follows the robot, the whole map beside it, and a line of status above.
class LocalizationScene {
 public:
  static constexpr int width = 1024, height = 576;  // Encoding is most of a video's cost, and grows with these.

  explicit LocalizationScene(const OccupancyGrid& map);

  /// Moves the robot, and lengthens its trail.
  void add(const ScanRecord& record);

  /// The last scan added, so many seconds into the run.
  cv::Mat draw(double seconds, const Scan& scan, std::span<const Pose2> cloud) const;
  cv::Mat draw_prior(std::span<const Pose2> cloud, std::size_t particles) const;

 private:
  struct Footprint {
    Point estimate = gap, reference = gap;
  };

  void extend_trail(Point next);
  Point pixel(const MapView& view, const Pose2& pose) const { return view.pixel(on_grid(map_, pose)); }
  cv::Mat draw_map(const MapView& view) const;
  void draw_trail(cv::Mat& picture, const MapView& view) const;
  void draw_scan(cv::Mat& picture, const MapView& view, const Scan& scan, double radius) const;
  void draw_cloud(cv::Mat& picture, const MapView& view, std::span<const Pose2> cloud) const;
  void draw_arrow(cv::Mat& picture, const MapView& view, const Pose2& pose, double length, Colour colour) const;
  void draw_poses(cv::Mat& picture, const MapView& view, double length) const;
  void draw_ellipse(cv::Mat& picture, const MapView& view) const;
  cv::Mat compose(const cv::Mat& near, const cv::Mat& whole, double seconds, const std::string& status, Colour colour,
                  std::size_t particles) const;

  const OccupancyGrid& map_;
  Region known_;
  MapView whole_view_;
  cv::Mat whole_map_;  // Drawn once; the trail gathers on it.
  Point near_centre_;
  PoseEstimate estimate_;
  std::deque<Footprint> trail_{Footprint{}};  // The latest stretch only, and never empty.
  bool has_reference_ = false;
};

}  // namespace myriad
