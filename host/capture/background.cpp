#include "capture/background.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <opencv2/core.hpp>
#include <span>
#include <utility>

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

/// Settles each byte's median from its highest bit down, by counting the samples below it. That vectorises.
void median_of_row(const std::vector<cv::Mat>& samples, int y, std::span<uchar> median) {
  const auto half = static_cast<uchar>(samples.size() / 2);
  std::vector<uchar> counts(median.size());
  const std::span below(counts);
  for (uchar bit = 128; bit > 0; bit /= 2) {
    for (uchar& value : median) value += bit;
    for (const cv::Mat& sample : samples) {
      const uchar* const row = sample.ptr(y);
      for (std::size_t i = 0; i < median.size(); ++i) below[i] += row[i] < median[i];
    }
    for (std::size_t i = 0; i < median.size(); ++i) median[i] -= std::exchange(below[i], 0) > half ? bit : 0;
  }
}

cv::Mat median_of(const std::vector<cv::Mat>& samples) {
  if (samples.size() == 1) return samples[0];
  cv::Mat median = cv::Mat::zeros(samples[0].size(), CV_8UC3);
  cv::parallel_for_({0, median.rows}, [&](const cv::Range& rows) {
    for (int y = rows.start; y < rows.end; ++y) median_of_row(samples, y, {median.ptr(y), median.step[0]});
  });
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
