#include "body/exposure.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "geometry/quantile.hpp"

namespace myriad::body {
namespace {

cv::Mat_<cv::Vec3f> samples_of(const cv::Mat& image) {
  cv::Mat samples;
  cv::resize(image, samples, Exposure::grid, 0, 0, cv::INTER_LINEAR);
  return samples;
}

}  // namespace

Exposure::Exposure(const cv::Mat& image, const cv::Mat& background, const cv::Mat& occupied) {
  constexpr float darkest = 24, brightest = 245, least_noise = 2.5F, most_change = 0.35F, cells_blurred = 3;
  const cv::Mat_<cv::Vec3f> now = samples_of(image), before = samples_of(background);
  const int cells = grid.area();

  // Medians see past whoever is in view.
  cv::Vec3f overall;
  for (int c = 0; c < 3; ++c) {
    std::vector<float> ratios;
    for (int i = 0; i < cells; ++i) {
      if (before(i)[c] > darkest && before(i)[c] < brightest) ratios.push_back(now(i)[c] / before(i)[c]);
    }
    overall[c] = ratios.empty() ? 1 : std::max<float>(quantile(ratios, 0.5), 0.01F);
  }

  // Cells that look unchanged, but for their light, tell how it varies. The fourth number is their weight.
  cv::Mat_<cv::Vec4f> local(grid, cv::Vec4f());
  std::vector<float> misses;
  for (int i = 0; i < cells; ++i) {
    const cv::Vec3f expected = before(i).mul(overall), change = now(i) - expected;
    if (occupied.at<uchar>(i)) continue;
    misses.push_back(std::abs(change[2] - change[0]));  // Between channels, since a tone curve moves them together.
    if (cv::norm(change) > most_change * cv::norm(expected)) continue;
    const auto share = [&](int c) { return change[c] / (expected[c] + darkest / 2); };
    local(i) = {share(0), share(1), share(2), 1};
  }
  noise = misses.empty() ? least_noise : std::max<float>(quantile(misses, 0.5), least_noise);

  cv::GaussianBlur(local, local, {}, cells_blurred);
  gain.create(grid, CV_32FC3);
  for (int i = 0; i < cells; ++i) {
    constexpr float doubt = 0.02F;
    for (int c = 0; c < 3; ++c) gain.at<cv::Vec3f>(i)[c] = overall[c] * (1 + local(i)[c] / (local(i)[3] + doubt));
  }
}

}  // namespace myriad::body
