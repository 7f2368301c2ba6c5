#include "body/observer.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "body/exposure.hpp"
#include "body/features.hpp"
#include "body/sighting.hpp"
#include "geometry/shrink.hpp"

namespace myriad::body {
namespace {

// Log odds. A pixel of the person's own colour that has not changed may still be them, and so lies above `maybe`.
constexpr float maybe = -3.3F, likely = -1, surely = 2.2F;

bool shows_enough(const Camera& camera, const Region& region) {
  const auto is_in_view = [&](const Eigen::Vector3d& point) {
    const auto pixel = camera.project(point);
    return pixel && pixel->minCoeff() >= 0 && pixel->x() < camera.width && pixel->y() < camera.height;
  };
  return 4 * std::ranges::count_if(region.points, is_in_view) > std::ssize(region.points);
}

cv::Mat occupied_cells(const Camera& camera, const Region& region) {
  cv::Mat occupied = cv::Mat::zeros(Exposure::grid, CV_8U);
  const Eigen::Array2d scale(1.0 * occupied.cols / camera.width, 1.0 * occupied.rows / camera.height);
  for (const Eigen::Vector3d& point : region.points) {
    const auto pixel = camera.project(point);
    if (!pixel || pixel->norm() > 10.0 * camera.width) continue;
    const double radius = region.margin() / 2 * camera.matrix(0, 0) / std::max((point - camera.centre()).norm(), 0.1);
    const Eigen::Array2i low = (scale * (pixel->array() - radius)).cast<int>(),
                         high = (scale * (pixel->array() + radius)).cast<int>();
    cv::rectangle(occupied, {low.x(), low.y()}, {high.x(), high.y()}, 1, cv::FILLED);
  }
  return occupied;
}

}  // namespace

void Observation::relabel(const Anatomy& anatomy, const Pose& expected) {
  const Figure<float> figure = anatomy.figure(expected);
  const auto miss = [&](const Mark& mark, int node) {
    const Vec2<float> at = camera(figure.nodes[node]).at;
    return mark.weight * std::hypot(at.x - mark.at.x, at.y - mark.at.y);
  };
  constexpr std::size_t arms = 6, legs = 12;  // Where they start among the landmarks.
  const std::span nodes(anatomy.landmark_node);
  for (const std::span<const int> group : {nodes.subspan(arms, legs - arms), nodes.subspan(legs)}) {
    const auto is_in_group = [&](const Mark& mark) { return std::ranges::find(group, mark.node) != group.end(); };
    float as_given = 0, exchanged = 0;
    for (const Mark& mark : marks) {
      if (!is_in_group(mark)) continue;
      as_given += miss(mark, mark.node);
      exchanged += miss(mark, anatomy.mirror_node[mark.node]);
    }
    if (exchanged >= 0.85F * as_given) continue;
    for (Mark& mark : marks) mark.node = is_in_group(mark) ? anatomy.mirror_node[mark.node] : mark.node;
    is_relabelled = true;
  }
}

cv::Mat Observer::overview(const View& view) const {
  constexpr double longer_side = 320;
  const cv::Size2d whole = (view.mask.empty() ? view.image : view.mask).size();
  const cv::Size size = whole * std::min(1.0, longer_side / std::max(whole.width, whole.height));
  if (!view.mask.empty()) return shrunk(view.mask > 127, size) > 64;
  const Exposure exposure(view.image, background_, cv::Mat::zeros(Exposure::grid, CV_8U));
  cv::Mat gain, background;
  cv::resize(exposure.gain, gain, size);
  cv::multiply(shrunk(background_, size), gain, background, 1, CV_8U);
  return foreground_.log_odds(shrunk(view.image, size), background, exposure.noise) > likely;
}

Observation Observer::observe(const View& view, const Region& region, const Nodes& landmarks, const Anatomy& anatomy) {
  image_ = cv::Mat();
  const auto crop = Crop::of(camera_, region);
  if (!crop) return {};
  Observation seen;
  seen.camera = crop->pinhole();
  seen.size = crop->size;
  if (can_segment(view) && shows_enough(camera_, region)) add_silhouette(view, region, *crop, seen);
  const auto person =
      landmarks.empty() ? std::nullopt : pick_person(camera_, view.people, landmarks, 0.15 * region.height);
  if (!person) return seen;
  for (std::size_t k = 0; k < landmark_names.size(); ++k) {
    const Keypoint& point = (*person)[k];
    if (point.confidence == 0 || anatomy.landmark_node[k] < 0) continue;
    const Eigen::Vector3f local = (crop->pixel_from_direction * camera_.ray({point.x, point.y})).cast<float>();
    if (local.z() > 0.1F)
      seen.marks.push_back(
          {{local.x() / local.z(), local.y() / local.z()}, anatomy.landmark_node[k], point.confidence});
  }
  return seen;
}

void Observer::add_silhouette(const View& view, const Region& region, const Crop& crop, Observation& seen) {
  const cv::Mat sources = crop.sources(camera_), source_of = crop.filled_in(sources);
  cv::Mat known, whole, fraction;
  cv::inRange(source_of, cv::Scalar(0, 0), cv::Scalar(camera_.width - 1, camera_.height - 1), known);
  cv::convertMaps(source_of, cv::noArray(), whole, fraction, CV_16SC2);
  const auto cropped = [&](const cv::Mat& image) {
    cv::Mat part;
    cv::remap(image, part, whole, fraction, cv::INTER_LINEAR);
    return part;
  };

  if (!view.image.empty()) image_ = cropped(view.image);
  cv::Mat background;
  if (view.mask.empty()) {
    const Exposure exposure(view.image, background_, occupied_cells(camera_, region));
    const cv::Scalar cells_per_pixel(1.0 * Exposure::grid.width / camera_.width,
                                     1.0 * Exposure::grid.height / camera_.height);
    cv::Mat gain;
    cv::remap(exposure.gain, gain, sources.mul(cells_per_pixel) - cv::Scalar::all(0.5), cv::noArray(), cv::INTER_LINEAR,
              cv::BORDER_REPLICATE);
    cv::multiply(cropped(background_), crop.filled_in(gain), background, 1, CV_8U);
    odds_ = foreground_.log_odds(image_, background, exposure.noise);
  } else {
    cropped(view.mask).convertTo(odds_, CV_32F, 0.1, -12.75);
  }
  odds_.setTo(0, ~known);
  // The body may lie on whatever could be the person, and must cover only what surely is.
  seen.silhouette = silhouette_cells(odds_ > maybe);
  seen.outline = outline_of(odds_ > surely, image_, background);
  if (!image_.empty()) seen.edges = edge_cells(image_);
}

void Observer::learn(const Rig& rig, const Figure<float>& figure, const Pinhole& camera) {
  if (image_.empty()) return;
  constexpr float spacing = 3;
  std::vector<cv::Vec3b> colours;
  for (int c = 0; c < rig.capsule_count; ++c) {
    Stroke<float> stroke{};
    draw(rig, figure, camera, c, stroke);
    stroke.radius /= 2;
    stroke.taper /= 2;
    const int count = 1 + std::min(100.0F, 1 / (spacing * std::sqrt(stroke.inverse_length2)));
    for (int k = 0; k < 3 * count; ++k) {
      const Vec2<float> at = stroke.rim_at((k + 0.5F) / (3 * count), k % 3 - 1);
      if (!(at.x >= 0 && at.y >= 0 && at.x < image_.cols && at.y < image_.rows)) continue;
      // A limb that has strayed onto plain background must not teach its colour.
      const float odds = odds_.at<float>(at.y, at.x);
      if (odds != 0 && odds > maybe) colours.push_back(image_.at<cv::Vec3b>(at.y, at.x));
    }
  }
  foreground_.learn(colours);
}

}  // namespace myriad::body
