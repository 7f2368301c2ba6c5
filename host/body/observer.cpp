#include "body/observer.hpp"

#include <algorithm>
#include <opencv2/imgproc.hpp>

#include "myriad/buffer.hpp"

namespace myriad::body {
namespace {

/// A pinhole at a camera's centre, turned toward a region and zoomed to it.
struct Crop {
  Eigen::Matrix3d pixel_from_direction;
  Eigen::Vector3d centre;
  double focal;
  cv::Size size;

  Pinhole pinhole() const {
    const auto plain = [](const Eigen::Vector3d& v) { return bytes_as<Vec3<float>>(v.cast<float>().eval()); };
    const Eigen::Matrix3d& m = pixel_from_direction;
    return {{plain(m.row(0)), plain(m.row(1)), plain(m.row(2))}, plain(-m * centre), static_cast<float>(focal)};
  }
};

std::optional<Crop> crop_to(const Camera& camera, const Region& region) {
  constexpr double largest = 320;  // Pixels from the middle. Only a limb that all but touches the lens is cut off.
  Eigen::AlignedBox3d box;
  for (const auto& point : region.points) box.extend(point);
  const Eigen::Vector3d centre = camera.centre(), toward = box.center() - centre, ahead = toward.normalized();
  const Eigen::Matrix3d axes = camera.camera_from_world.linear();
  if (!(toward.norm() > 50 * region.metres_per_pixel && axes.row(2).dot(ahead) > 0.05)) return std::nullopt;

  Eigen::Matrix3d turn = axes * Eigen::Quaterniond::FromTwoVectors(ahead, axes.row(2)).toRotationMatrix();
  const double focal = toward.norm() / region.metres_per_pixel;
  turn.topRows<2>() *= focal;
  Eigen::Array2d low = Eigen::Array2d::Zero(), high = low;
  for (const auto& point : region.points) {
    const Eigen::Vector3d local = turn * (point - centre);
    const double depth = std::max(local.z(), 0.1);
    low = low.min((local.head<2>().array() - focal * region.margin) / depth).max(-largest);
    high = high.max((local.head<2>().array() + focal * region.margin) / depth).min(largest);
  }
  turn.topRows<2>() -= low.matrix() * ahead.transpose();
  return Crop{turn, centre, focal, cv::Size(high.x() - low.x(), high.y() - low.y())};
}

/// For each pixel of the crop, the camera's pixel that it shows. The lens is smooth, so a coarse grid of them will do.
cv::Mat sources(const Camera& camera, const Crop& crop) {
  constexpr int step = 16;
  const Eigen::Matrix3d direction_from_pixel = crop.pixel_from_direction.inverse();
  cv::Mat_<cv::Vec2f> grid(crop.size.height / step + 3, crop.size.width / step + 3);
  for (int y = 0; y < grid.rows; ++y) {
    for (int x = 0; x < grid.cols; ++x) {
      const Eigen::Vector3d pixel((x - 0.5) * step, (y - 0.5) * step, 1);
      const auto source = camera.project(crop.centre + direction_from_pixel * pixel);
      constexpr float off = -1e6F;
      grid(y, x) = source && source->norm() < -off ? cv::Vec2f(source->x(), source->y()) : cv::Vec2f(off, off);
    }
  }
  cv::Mat fine;
  cv::resize(grid, fine, {}, step, step, cv::INTER_LINEAR);
  return fine({{step, step}, crop.size});
}

std::vector<std::uint8_t> cells_of(const cv::Mat& levels, std::uint8_t outside) {
  return table_cells({levels.data, levels.total()}, levels.cols, outside);
}

std::vector<std::uint8_t> silhouette_cells(const cv::Mat& mask) {
  cv::Mat inner, distance, levels;
  cv::erode(mask, inner, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
  cv::distanceTransform(mask == inner, distance, cv::DIST_L2, cv::DIST_MASK_5);
  cv::subtract(0, distance, distance, mask);
  distance.convertTo(levels, CV_8U, 1 / pixels_per_level, outline_level - 0.5 / pixels_per_level);
  return cells_of(levels, UINT8_MAX);
}

std::vector<std::uint8_t> edge_cells(const cv::Mat& image) {
  cv::Mat edges, distance, levels;
  cv::Canny(image, edges, 50.0F * 0.5, 50.0F);
  cv::distanceTransform(~edges, distance, cv::DIST_L2, cv::DIST_MASK_3);
  cv::Mat(cv::min(distance, edge_reach)).convertTo(levels, CV_8U, 1 / pixels_per_level);
  return cells_of(levels, edge_reach / pixels_per_level);
}

std::vector<Vec2<float>> outline_of(const cv::Mat& mask) {
  constexpr std::size_t shortest = 16;
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(mask, contours, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);
  std::vector<Vec2<float>> outline;
  for (const auto& contour : contours) {
    if (contour.size() < shortest || cv::contourArea(contour, true) > 0) continue;  // A speck or a hole.
    for (std::size_t i = 0; i < contour.size(); i += outline_spacing) {
      outline.push_back({contour[i].x + 0.5F, contour[i].y + 0.5F});
    }
  }
  return outline;
}

}  // namespace

cv::Mat Observer::overview(const View& view) const {
  constexpr double longer_side = 320;
  const auto shrunk = [&](const cv::Mat& image) {
    const double scale = std::min(1.0, longer_side / std::max(image.cols, image.rows));
    cv::Mat small;
    cv::resize(image, small, {}, scale, scale, cv::INTER_AREA);
    return small;
  };
  if (!view.mask.empty()) return shrunk(view.mask > 127) > 64;
  const cv::Mat image = shrunk(view.image);
  return foreground_.log_odds(image, shrunk(background_), cv::Mat::ones(image.size(), CV_8U)) > -1.0F;
}

Observation Observer::observe(const View& view, const Region& region, const Keypoints* person, const Anatomy& anatomy) {
  image_ = cv::Mat();
  const auto crop = crop_to(camera_, region);
  if (!crop) return {};
  Observation seen;
  seen.camera = crop->pinhole();
  seen.size = crop->size;
  if (can_segment(view)) add_silhouette(view, sources(camera_, *crop), seen);
  for (std::size_t k = 0; person && k < person->size(); ++k) {
    const Keypoint& point = (*person)[k];
    if (point.confidence == 0 || anatomy.landmark_node[k] < 0) continue;
    const Eigen::Vector3f local = (crop->pixel_from_direction * camera_.ray({point.x, point.y})).cast<float>();
    if (local.z() > 0.1F)
      seen.marks.push_back(
          {{local.x() / local.z(), local.y() / local.z()}, anatomy.landmark_node[k], point.confidence});
  }
  return seen;
}

void Observer::add_silhouette(const View& view, const cv::Mat& source_of, Observation& seen) {
  cv::Mat known, whole, fraction;
  cv::inRange(source_of, cv::Scalar(0, 0), cv::Scalar(camera_.width - 1, camera_.height - 1), known);
  if (cv::countNonZero(known) == 0) return;
  cv::convertMaps(source_of, cv::noArray(), whole, fraction, CV_16SC2);
  const auto cropped = [&](const cv::Mat& image) {
    cv::Mat crop;
    cv::remap(image, crop, whole, fraction, cv::INTER_LINEAR);
    return crop;
  };

  if (!view.image.empty()) image_ = cropped(view.image);
  if (view.mask.empty()) {
    odds_ = foreground_.log_odds(image_, cropped(background_), known);
  } else {
    cropped(view.mask).convertTo(odds_, CV_32F, 0.1, -12.75);
    odds_.setTo(0, ~known);
  }
  // The body may lie on whatever could be the person, and must cover only what surely is.
  seen.silhouette = silhouette_cells(odds_ > -1.5F);
  seen.outline = outline_of(odds_ > 1.5F);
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
      if (odds != 0 && odds > -3.0F) colours.push_back(image_.at<cv::Vec3b>(at.y, at.x));
    }
  }
  foreground_.learn(colours);
}

}  // namespace myriad::body
