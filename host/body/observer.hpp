#pragma once
#include <opencv2/core/mat.hpp>
#include <vector>

#include "body/anatomy.hpp"
#include "body/crop.hpp"
#include "body/foreground.hpp"
#include "myriad/camera.hpp"
#include "myriad/view.hpp"

namespace myriad::body {

/// What one camera shows of the space around the person, cropped, scaled and freed of distortion.
struct Observation {
  Pinhole camera{};
  cv::Size size;
  std::vector<std::uint8_t> silhouette, edges;  ///< The cells of two tables; empty where there is no such evidence.
  std::vector<OutlinePoint> outline;
  std::vector<Mark> marks;     ///< Weighted by confidence.
  bool is_relabelled = false;  ///< Whether some of them had left and right exchanged, to fit.

  /// How many pixels a point lies outside the silhouette; negative inside.
  float outside(Vec2<float> point) const {
    const LookupTable table{silhouette.data(), static_cast<std::uint32_t>(size.width),
                            static_cast<std::uint32_t>(size.height)};
    return pixels_per_level * (table.at(point) - outline_level);
  }

  /// Exchanges left and right among the marks of the arms, or of the legs, where that fits a pose better.
  void relabel(const Anatomy& anatomy, const Pose& expected);

  bool is_labelled() const { return !marks.empty(); }
  bool is_empty() const { return silhouette.empty() && marks.empty(); }
};

/// One camera's image work.
class Observer {
 public:
  Observer(Camera camera, cv::Mat background) : camera_(std::move(camera)), background_(std::move(background)) {}

  /// Whether a view gives silhouettes.
  bool can_segment(const View& view) const {
    return !view.mask.empty() || (!view.image.empty() && !background_.empty());
  }

  /// The foreground of the whole view, scaled down.
  cv::Mat overview(const View& view) const;

  /// Takes the keypoints of whoever stands at `landmarks`, if there are any.
  Observation observe(const View& view, const Region& region, const Nodes& landmarks, const Anatomy& anatomy);

  /// Notes the colours under a body that was fitted to the last observation.
  void learn(const Rig& rig, const Figure<float>& figure, const Pinhole& camera);

 private:
  void add_silhouette(const View& view, const Region& region, const Crop& crop, Observation& seen);

  Camera camera_;
  cv::Mat background_;
  Foreground foreground_;
  cv::Mat image_, odds_;  ///< Of the last observation.
};

}  // namespace myriad::body
