#pragma once
#include <opencv2/core/mat.hpp>
#include <span>
#include <vector>

namespace myriad::body {

/// Tells a person from the background in one camera, through shadows. It learns the person's
/// colours, which settle what a difference alone cannot: a grey shirt against a white wall looks like a shadow.
class Foreground {
 public:
  Foreground();

  /// For each pixel, the log of the odds that it shows the person, as floats. Both images are 8-bit BGR, in the
  /// same exposure.
  cv::Mat log_odds(const cv::Mat& image, const cv::Mat& background, float noise) const;

  void learn(std::span<const cv::Vec3b> colours);

 private:
  std::vector<float> shares_;  ///< Of the person's pixels, by colour.
  std::vector<float> rarity_;  ///< By how many nats each colour is less likely on the person than an unchanged pixel.
  int lessons_ = 0;
};

}  // namespace myriad::body
