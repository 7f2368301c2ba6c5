#include "contour/looks.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

namespace myriad::contour {
namespace {

// A colour is binned by its brightness, and by the logs of red and of blue over green, which shade hardly changes.
constexpr int levels = 16, hues = 40, bin_count = levels * hues * hues;
constexpr float hues_per_log = 20;

cv::Size window(double width) { return cv::Size(1, 1) * (2 * static_cast<int>(width / 2) + 1); }

}  // namespace

void Looks::see(const cv::Mat& frame) {
  cv::Mat3b small;
  cv::resize(frame, small, {}, 1.0 / shrink_, 1.0 / shrink_, cv::INTER_AREA);
  cv::cvtColor(small, grey_, cv::COLOR_BGR2GRAY);

  // Each channel is taken against its mean, which undoes the camera's white balance.
  constexpr double dark = 24;  // Keeps the noise of dark pixels from passing for a hue.
  const cv::Scalar mean = cv::mean(small);
  std::array<std::array<float, 256>, 3> logs{};
  for (int channel = 0; channel < 3; ++channel)
    for (int value = 0; value < 256; ++value)
      logs[channel][value] = hues_per_log * std::log((value + dark) / (mean[channel] + dark));
  bins_.create(small.size());
  for (int row = 0; row < small.rows; ++row) {
    for (int column = 0; column < small.cols; ++column) {
      const cv::Vec3b& pixel = small(row, column);
      const auto hue = [&](int channel) {
        const float ratio = logs[channel][pixel[channel]] - logs[1][pixel[1]];
        return std::clamp(static_cast<int>(ratio + 0.5F * (hues + 1)), 0, hues - 1);
      };
      bins_(row, column) = (grey_(row, column) * levels / 256 * hues + hue(0)) * hues + hue(2);
    }
  }
  cv::GaussianBlur(grey_, grey_, {3, 3}, 0);
  if (!first_.empty()) paint();
}

cv::Mat1f Looks::histogram(const cv::Mat1b& mask) const {
  cv::Mat1f shares(levels, hues * hues, 0.0F);
  float* const counts = shares[0];
  for (int row = 0; row < mask.rows; ++row)
    for (int column = 0; column < mask.cols; ++column)
      if (mask(row, column) != 0) ++counts[bins_(row, column)];
  cv::GaussianBlur(shares, shares, {1, 5}, 0.8);
  for (int level = 0; level < levels; ++level) {
    cv::Mat plane = shares.row(level).reshape(1, hues);
    cv::GaussianBlur(plane, plane, {5, 5}, 0.8);
  }
  return shares / std::max(cv::sum(shares)[0], 1.0);
}

void Looks::learn(const Outline& outline, double rate) {
  constexpr int fraction_bits = 4;
  std::vector<cv::Point> corners;
  for (const cv::Point2d& pixel : outline)
    corners.emplace_back(((pixel + cv::Point2d(0.5, 0.5)) / shrink_ - cv::Point2d(0.5, 0.5)) * (1 << fraction_bits));
  cv::Mat1b inside(bins_.size(), 0), near, around;
  cv::fillPoly(inside, std::vector{corners}, 255, cv::LINE_8, fraction_bits);
  cv::dilate(inside, near, cv::getStructuringElement(cv::MORPH_RECT, window(0.5 * radius_)));
  cv::dilate(inside, around, cv::getStructuringElement(cv::MORPH_RECT, window(4 * radius_)));

  // What lies just outside, and what resembles the object, count for more: the outline has to be told from those.
  const cv::Mat1f object = histogram(inside);
  cv::Mat1f background = histogram(~near) + histogram(around & ~near) / 2;
  if (first_.empty()) {
    first_ = object.clone();
    object_ = object;
    background_ = background.clone();
    decoys_ = cv::Mat1f::zeros(inside.size());
    paint();
  }
  background += histogram(~around & (blobs_ > 0.25 * cv::norm(blobs_, cv::NORM_INF, inside)));
  cv::accumulateWeighted(object, object_, rate);
  cv::accumulateWeighted(background, background_, rate);
  cv::accumulateWeighted(blobs_, decoys_, rate, ~around);
}

cv::Mat1b Looks::calm() const {
  constexpr double least_slope = 2;  // In grey levels a cell. Below it, edges are noise.
  cv::Mat dx, dy;
  cv::spatialGradient(grey_, dx, dy);
  cv::Mat1b slopes, calm;
  cv::Mat(cv::abs(dx) + cv::abs(dy)).convertTo(slopes, CV_8U, 0.25);  // Four times the mean over directions.
  cv::blur(slopes, slopes, window(3 * radius_));
  cv::Mat1b inverse(1, 256);
  for (int slope = 0; slope < 256; ++slope) inverse(slope) = std::lround(255 / (slope / 4.0 + least_slope));
  cv::LUT(slopes, inverse, calm);
  // A normal that leaves the frame would take its border for an edge.
  cv::rectangle(calm, cv::Rect({}, calm.size()), 0, std::max(6, static_cast<int>(0.6 * radius_)));
  return calm;
}

void Looks::paint() {
  // The first frame's colours keep their half, so that a slip cannot be learnt for good.
  const cv::Mat1f object = (first_ + object_) / 2;
  cv::Mat1b chances, core, wide;
  colour_.create(bins_.size());
  cv::Mat(object / (object + background_ + 1.0 / bin_count)).convertTo(chances, CV_8U, 255);
  std::transform(bins_[0], bins_[0] + bins_.total(), colour_[0], [&](int bin) { return chances.data[bin]; });
  cv::blur(colour_, core, window(1.5 * radius_));
  cv::blur(colour_, wide, window(4 * radius_));
  blobs_ = core - wide;
}

Outline Looks::blobs(int count) const {
  cv::Mat1b contrast;
  cv::addWeighted(blobs_, 1, decoys_, -2, 0, contrast, CV_8U);
  // The power favours the best blobs, and the 1 spreads the draws over a frame that has none.
  const auto weight = [&](std::size_t cell) { return 1 + square(square(1.0 * contrast.data[cell])); };
  double total = 0, sum = 0;
  for (std::size_t cell = 0; cell < contrast.total(); ++cell) total += weight(cell);
  Outline pixels;
  for (std::size_t cell = 0; cell < contrast.total(); ++cell) {
    for (sum += weight(cell); (pixels.size() + 0.5) * total < sum * count;) {
      const std::size_t row = cell / contrast.cols, column = cell % contrast.cols;
      pixels.emplace_back((column + 0.5) * shrink_ - 0.5, (row + 0.5) * shrink_ - 0.5);
    }
  }
  return pixels;
}

}  // namespace myriad::contour
