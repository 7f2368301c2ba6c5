#include "capture/ghost.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <opencv2/imgproc.hpp>
#include <vector>

#include "geometry/quantile.hpp"
#include "geometry/shrink.hpp"

namespace myriad {
namespace {

constexpr double working_pixels = 320 * 240;
constexpr int changed_level = 25;
constexpr double smallest_person = 0.004;  ///< As a share of the image.

cv::Mat strongest_channel(const cv::Mat& image) {
  std::array<cv::Mat, 3> channels;
  cv::split(image, channels.data());
  return cv::max(cv::max(channels[0], channels[1]), channels[2]);
}

cv::Mat morphed(const cv::Mat& image, cv::MorphTypes operation) {
  cv::Mat result;
  cv::morphologyEx(image, result, operation, cv::Mat());
  return result;
}

cv::Mat with_exposure_of(const cv::Mat& reference, const cv::Mat& frame) {
  constexpr double one = 128;
  cv::Mat ratios;
  cv::divide(cv::max(reference, 1), cv::max(frame, 1), ratios, one);
  return frame * (quantile<uchar>(ratios.reshape(1, 1), 0.5) / one);
}

/// The area of the largest changed patch whose outline is in the median and not in the frame: something has left.
int vacated_area(const cv::Mat& changed, const cv::Mat& frame, const cv::Mat& median) {
  const cv::Mat in_frame = strongest_channel(morphed(frame, cv::MORPH_GRADIENT));
  const cv::Mat in_median = strongest_channel(morphed(median, cv::MORPH_GRADIENT));
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(changed, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE);
  int largest = 0;
  for (const auto& outline : outlines) {
    double lead = 0;
    for (const cv::Point& point : outline) lead += in_median.at<uchar>(point) - 1.3 * in_frame.at<uchar>(point);
    if (lead > 0) largest = std::max(largest, static_cast<int>(cv::contourArea(outline)));
  }
  return largest;
}

}  // namespace

Ghost find_ghost(std::span<const cv::Mat> frames, const cv::Mat& median) {
  const double scale = std::min(1.0, std::sqrt(working_pixels / median.total()));
  const cv::Mat background = shrunk(median, cv::Size(std::ceil(median.cols * scale), std::ceil(median.rows * scale)));
  cv::Mat times_changed = cv::Mat::zeros(background.size(), CV_8U), ever_changed = times_changed.clone();
  std::vector<int> areas;
  int vacated = 0;
  for (const cv::Mat& whole : frames) {
    const cv::Mat frame = with_exposure_of(background, shrunk(whole, background.size()));
    cv::Mat difference;
    cv::absdiff(frame, background, difference);
    const cv::Mat with_specks = strongest_channel(difference) > changed_level;
    const cv::Mat changed = morphed(with_specks, cv::MORPH_OPEN);
    times_changed += with_specks / 255;
    ever_changed |= changed;
    if (const int area = cv::countNonZero(changed); area >= smallest_person * changed.total()) areas.push_back(area);
    vacated = std::max(vacated, vacated_area(changed, frame, background));
  }
  if (areas.empty()) return Ghost::nothing_moves;

  // A median fails where the person is for half the time. One who moves about there leaves pixels that have no clear
  // majority; one who holds still and then goes leaves their outline.
  const double person = quantile(areas, 0.5);
  const int unsettled = cv::countNonZero(ever_changed & (times_changed >= 0.4 * frames.size()));
  return unsettled > 0.35 * person || vacated > 0.25 * person ? Ghost::stays_too_long : Ghost::none;
}

}  // namespace myriad
