#include "body/foreground.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace myriad::body {
namespace {

constexpr int bin_width = 16, bins = 256 / bin_width, all_bins = bins * bins * bins;

// Beyond the sensor's noise, an unchanged pixel strays by these shares of its brightness.
constexpr float hue_share = 0.012F, light_share = 0.03F;

// In nats: what any shadow costs, and what a black one adds. On a surface darker than `dark`, a deep one costs little.
constexpr float shadow_cost = 2.5F, shadow_rate = 12, dark = 70;

// Odds stop here, so that blurring them does not grow the person.
constexpr float sure = 6;

constexpr float unlearnt_rarity = 7, even_rarity = 8.5F, least_rarity = 2.5F;

int bin_of(int blue, int green, int red) {
  return (blue / bin_width * bins + green / bin_width) * bins + red / bin_width;
}

}  // namespace

Foreground::Foreground() : shares_(all_bins), rarity_(all_bins, unlearnt_rarity) {}

cv::Mat Foreground::log_odds(const cv::Mat& image, const cv::Mat& background, float noise) const {
  cv::Mat odds(image.size(), CV_32F);
  cv::Mat now_planes[3], before_planes[3];
  cv::split(image, now_planes);
  cv::split(background, before_planes);
  for (int y = 0; y < image.rows; ++y) {
    const uchar *blue = now_planes[0].ptr(y), *green = now_planes[1].ptr(y), *red = now_planes[2].ptr(y);
    const uchar *blue0 = before_planes[0].ptr(y), *green0 = before_planes[1].ptr(y), *red0 = before_planes[2].ptr(y);
    auto* __restrict const row = odds.ptr<float>(y);
    const int width = image.cols;
    for (int x = 0; x < width; ++x) row[x] = rarity_[bin_of(blue[x], green[x], red[x])];
    for (int x = 0; x < width; ++x) {
      const float b = blue0[x] + 1, g = green0[x] + 1, r = red0[x] + 1;
      const float db = blue[x] + 1 - b, dg = green[x] + 1 - g, dr = red[x] + 1 - r;
      // The change splits into one of brightness, which a shadow can make, and one of hue, which it cannot.
      const float light2 = b * b + g * g + r * r, along = db * b + dg * g + dr * r, brighter = along / light2;
      const float hue2 = db * db + dg * dg + dr * dr - along * brighter;
      const float unchanged = 0.5F * along * brighter / (3 * noise * noise + light_share * light_share * light2);
      const float dimmed = -along / (light2 + dark * dark);
      const float shaded = shadow_cost + shadow_rate * std::max(dimmed, 4 * brighter);
      const float surprise =
          0.5F * hue2 / (noise * noise + hue_share * hue_share * light2) + std::min(unchanged, shaded);
      row[x] = std::max(std::min(surprise - row[x], sure), -sure);
    }
  }
  cv::GaussianBlur(odds, odds, {3, 3}, 0);
  return odds;
}

void Foreground::learn(std::span<const cv::Vec3b> colours) {
  if (colours.empty()) return;
  const float rate = std::max(0.03F, 1.0F / ++lessons_);
  for (float& share : shares_) share = share < 1e-12F ? 0 : share * (1 - rate);
  for (const cv::Vec3b& colour : colours) {
    // Each colour goes into the eight bins around it, as the light on a moving person changes.
    for (int corner = 0; corner < 8; ++corner) {
      const auto near = [&](int c) {
        return std::clamp(colour[c] + (corner >> c & 1 ? 1 : -1) * bin_width / 2, 0, 255);
      };
      shares_[bin_of(near(0), near(1), near(2))] += rate / (8 * colours.size());
    }
  }
  for (int bin = 0; bin < all_bins; ++bin) {
    rarity_[bin] = std::max(even_rarity - std::log(0.3F + all_bins * shares_[bin]), least_rarity);
  }
}

}  // namespace myriad::body
