// Finds people from silhouettes: blobs suggest places, and the visual hull around each tells whether anything is there.
#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "body/sighting.hpp"

namespace myriad::body {
namespace {

struct Blob {
  Ray ray;
  double angle;  ///< That its longer side spans.
  int area;
};

std::vector<Blob> largest_blobs(const Camera& camera, const cv::Mat& mask) {
  constexpr std::size_t most = 3;
  constexpr int least_area = 80;
  if (mask.empty()) return {};
  cv::Mat labels, stats, centres;
  const int count = cv::connectedComponentsWithStats(mask, labels, stats, centres);
  const double scale = static_cast<double>(camera.width) / mask.cols;
  std::vector<Blob> blobs;
  for (int i = 1; i < count; ++i) {
    const int* const stat = stats.ptr<int>(i);
    if (stat[cv::CC_STAT_AREA] < least_area) continue;
    blobs.push_back({{camera.centre(), camera.ray(scale * Eigen::Vector2d(centres.ptr<double>(i)))},
                     scale * std::max(stat[cv::CC_STAT_WIDTH], stat[cv::CC_STAT_HEIGHT]) / camera.matrix(0, 0),
                     stat[cv::CC_STAT_AREA]});
  }
  std::ranges::sort(blobs, std::greater(), &Blob::area);
  blobs.resize(std::min(most, blobs.size()));
  return blobs;
}

struct Place {
  Eigen::Vector3d centre;
  double extent;
  int area;  ///< Of the smaller blob, in pixels.
};

/// Where two cameras' blobs meet, the largest first.
std::vector<Place> places_of(std::span<const Camera> cameras, std::span<const cv::Mat> masks) {
  std::vector<Blob> blobs;
  for (std::size_t c = 0; c < cameras.size(); ++c)
    std::ranges::copy(largest_blobs(cameras[c], masks[c]), back_inserter(blobs));
  std::ranges::stable_sort(blobs, std::greater(), &Blob::area);
  std::vector<Place> places;
  for (std::size_t a = 0; a < blobs.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      const auto point = meeting_point(std::array{blobs[a].ray, blobs[b].ray});
      if (!point) continue;
      const auto extent_of = [&](const Blob& blob) { return blob.angle * (*point - blob.ray.origin).norm(); };
      const auto [less, more] = std::minmax({extent_of(blobs[a]), extent_of(blobs[b])});
      const double miss = std::max(blobs[a].ray.distance_to(*point), blobs[b].ray.distance_to(*point));
      const auto is_near = [&, extent = more](const Place& other) {
        return (other.centre - *point).norm() < 0.25 * extent;
      };
      if (less > 0.35 * more && miss < 0.2 * more && std::ranges::none_of(places, is_near))
        places.push_back({*point, more, blobs[a].area});
    }
  }
  constexpr std::size_t most = 12;
  places.resize(std::min(most, places.size()));
  return places;
}

/// The largest connected piece of the hull around a place, of cells that at most `dissent` cameras see as background.
Sighting carve(std::span<const Camera> cameras, std::span<const cv::Mat> masks, const Place& place, int dissent) {
  constexpr int side = 44;
  const double cell = 1.6 * place.extent / side;
  const auto point_of = [&](int i) -> Eigen::Vector3d {
    const Eigen::Vector3i index(i % side, i / side % side, i / side / side);
    return place.centre + cell * (index.array() - side / 2).cast<double>().matrix();
  };
  std::vector<int> votes(std::size_t{side} * side * side);
  for (int i = 0; i < std::ssize(votes); ++i) {
    int yes = 0, no = 0;
    for (std::size_t c = 0; c < cameras.size() && no <= dissent; ++c) {
      if (masks[c].empty()) continue;
      const auto pixel = cameras[c].project(point_of(i));
      if (!pixel) continue;
      const Eigen::Vector2d at = (pixel->array() + 0.5) * masks[c].cols / cameras[c].width;
      if (!(at.minCoeff() >= 0 && at.x() < masks[c].cols && at.y() < masks[c].rows)) continue;
      ++(masks[c].at<uchar>(at.y(), at.x()) ? yes : no);
    }
    if (no <= dissent && yes >= 2 + no) votes[i] = yes - no - 1;
  }

  Sighting best{};
  for (int seed = 0; seed < std::ssize(votes); ++seed) {
    Sighting piece{};
    for (std::vector<int> open{seed}; votes[seed] + piece.support > 0 && !open.empty();) {
      const int i = open.back();
      open.pop_back();
      if (i < 0 || i >= std::ssize(votes) || votes[i] == 0) continue;
      piece.support += square(std::exchange(votes[i], 0)) * place.area;
      piece.points.push_back(point_of(i));
      for (const int step : {1, side, side * side}) open.insert(open.end(), {i - step, i + step});
    }
    if (piece.support > best.support) best = std::move(piece);
  }
  return best;
}

}  // namespace

std::vector<Sighting> sight_silhouettes(std::span<const Camera> cameras, std::span<const cv::Mat> masks) {
  // Segmentation leaves gaps, which would cut the hull to pieces.
  std::vector<cv::Mat> grown(masks.size());
  for (std::size_t c = 0; c < masks.size(); ++c) {
    if (masks[c].empty()) continue;
    cv::morphologyEx(masks[c], grown[c], cv::MORPH_OPEN, cv::Mat::ones(2, 2, CV_8U));
    cv::dilate(grown[c], grown[c], cv::Mat(), {-1, -1}, 2);
  }
  std::vector<Sighting> sightings;
  for (const Place& place : places_of(cameras, grown)) {
    for (const int dissent : {0, std::max<int>(1, cameras.size() / 4)}) {
      constexpr std::size_t least_cells = 150;
      Sighting sighting = carve(cameras, grown, place, dissent);
      if (sighting.points.size() < least_cells || sighting.span().norm() < 0.7 * place.extent) continue;
      if (dissent > 0) sighting.support /= 4;
      sightings.push_back(std::move(sighting));
      break;
    }
  }
  return sightings;
}

}  // namespace myriad::body
