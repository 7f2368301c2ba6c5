#include "capture/background.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "capture/ghost.hpp"
#include "capture/source.hpp"
#include "myriad/error.hpp"

namespace myriad {
namespace {

constexpr std::size_t max_samples = 32;

/// Up to `max_samples` evenly spread frames. A header's count is only a first guess of the length.
std::vector<cv::Mat> samples_of(const Input& input, const std::function<void()>& on_sample) {
  const auto source = open_source(input);
  const Source::Facts& facts = source->facts();
  std::vector<cv::Mat> samples;
  std::int64_t stride =
      (facts.files > 0 ? facts.last - facts.first : std::min<std::int64_t>(facts.last, 1000)) / 24 + 1;
  for (std::int64_t number = facts.first;; number += stride) {
    on_sample();
    View view;
    try {
      if (source->read(number, view) == Source::Outcome::ended) return samples;
    } catch (const InputError&) {
      continue;  // The others will do.
    }
    if (view.image.empty()) continue;
    if (samples.size() == max_samples) {
      for (std::size_t i = 1; i < max_samples / 2; ++i) samples[i] = samples[2 * i];
      samples.resize(max_samples / 2);
      stride *= 2;
    }
    samples.push_back(view.image);
  }
}

/// Sorts each pixel's values across the samples, a row at a time, with operations that vectorise.
cv::Mat median_of(const std::vector<cv::Mat>& samples) {
  cv::Mat median(samples[0].size(), CV_8UC3);
  const int count = static_cast<int>(samples.size());
  cv::Mat rows(count, median.cols, CV_8UC3), lesser;
  for (int y = 0; y < median.rows; ++y) {
    for (int i = 0; i < count; ++i) samples[i].row(y).copyTo(rows.row(i));
    for (int i = 0; i <= count / 2; ++i) {
      for (int j = i + 1; j < count; ++j) {
        cv::Mat low = rows.row(i), high = rows.row(j);
        cv::min(low, high, lesser);
        cv::max(low, high, high);
        lesser.copyTo(low);
      }
    }
    rows.row(count / 2).copyTo(median.row(y));
  }
  return median;
}

}  // namespace

cv::Mat read_background(const Input& input, const std::function<void()>& on_sample) {
  return median_of(samples_of(input, on_sample));
}

cv::Mat estimate_background(const Input& video, const std::function<void()>& on_sample) {
  const std::vector<cv::Mat> samples = samples_of(video, on_sample);
  cv::Mat median = median_of(samples);
  const Ghost ghost = find_ghost(samples, median);
  if (ghost == Ghost::none) return median;
  throw InputError(fmt::format(
      "{}: {}, so the background cannot be estimated; give pictures of the empty scene as --backgrounds, or --masks, "
      "or --keypoints without --videos",
      video.place(),
      ghost == Ghost::nothing_moves ? "nobody is in view, or the person is too still"
                                    : "the person is too still, or stays too long in one place"));
}

}  // namespace myriad
