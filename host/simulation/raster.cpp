#include "simulation/raster.hpp"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

namespace myriad {
namespace {

constexpr int grain_cells = 256;
constexpr float grain_cells_per_metre = 160;

/// Blotches of three sizes, with a deviation of one. It wraps round.
const cv::Mat1f& grain() {
  static const cv::Mat1f pattern = [] {
    cv::RNG random(1);
    cv::Mat1f sum(grain_cells, grain_cells, 0.0F);
    for (const int cells : {16, 32, 128}) {
      cv::Mat1f coarse(cells, cells), fine;
      random.fill(coarse, cv::RNG::NORMAL, 0, 0.66);
      const double scale = static_cast<double>(cells) / grain_cells;
      cv::warpAffine(coarse, fine, cv::Matx23d(scale, 0, 0, 0, scale, 0), sum.size(),
                     cv::INTER_CUBIC | cv::WARP_INVERSE_MAP, cv::BORDER_WRAP);
      sum += fine;
    }
    return sum;
  }();
  return pattern;
}

/// Nothing where the point is out of sight, or so far off the image that arithmetic on it would be coarse.
std::optional<cv::Point2f> pixel_of(const Camera& camera, const Eigen::Vector3d& point) {
  const auto pixel = camera.project(point);
  if (!pixel || pixel->norm() > 8 * (camera.width + camera.height)) return std::nullopt;
  return cv::Point2f(pixel->x(), pixel->y());
}

cv::Rect box_round(const std::vector<cv::Point2f>& pixels, int margin, const cv::Mat& image) {
  if (pixels.empty()) return {};
  const cv::Rect box = cv::boundingRect(pixels) - cv::Point(margin, margin) + cv::Size(2 * margin, 2 * margin);
  return box & cv::Rect({}, image.size());
}

struct Corner {
  cv::Point2f at;
  cv::Vec4f values;  ///< Inverse depth, which is 0 out of sight; light; and the place in the grain.
};

/// Triangles are small, so their values are interpolated on the image, without regard to perspective.
void fill(const Corner& a, const Corner& b, const Corner& c, const Paint& paint, cv::Mat4b& colours,
          cv::Mat1f& nearness) {
  const cv::Point2f ab = b.at - a.at, ac = c.at - a.at;
  const float area = ab.cross(ac);
  if (area > -1e-4F) return;  // It faces away.
  const cv::Vec4f to_b = b.values - a.values, to_c = c.values - a.values;
  const cv::Vec4f per_x = (to_b * ac.y - to_c * ab.y) / area, per_y = (to_c * ab.x - to_b * ac.x) / area;

  std::array<cv::Point2f, 3> by_row{a.at, b.at, c.at};
  std::ranges::sort(by_row, {}, &cv::Point2f::y);
  const auto [top, middle, bottom] = by_row;
  const auto crossing = [](cv::Point2f from, cv::Point2f to, float y) {
    return from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y);
  };
  const float* pattern = grain()[0];
  for (int y = std::max(0, cvCeil(top.y)); y < std::min(colours.rows, cvCeil(bottom.y)); ++y) {
    const float one = crossing(top, bottom, y);
    const float other = y < middle.y ? crossing(top, middle, y) : crossing(middle, bottom, y);
    const int first = std::max(0, cvCeil(std::min(one, other)));
    const int end = std::min(colours.cols, cvCeil(std::max(one, other)));
    cv::Vec4f values = a.values + per_x * (first - a.at.x) + per_y * (y - a.at.y);
    float* near = nearness[y];
    cv::Vec4b* colour = colours[y];
    for (int x = first; x < end; ++x, values += per_x) {
      if (values[0] <= near[x]) continue;
      near[x] = values[0];
      const int u = static_cast<int>(values[2]) & (grain_cells - 1),
                v = static_cast<int>(values[3]) & (grain_cells - 1);
      const float light = values[1] * (1 + paint.grain * pattern[v * grain_cells + u]);
      const auto lit = [&](int channel) { return cv::saturate_cast<uchar>(light * paint.rgb[channel]); };
      colour[x] = {lit(2), lit(1), lit(0), 255};
    }
  }
}

}  // namespace

void draw_mesh(const Mesh& mesh, const Camera& camera, cv::Mat& image, cv::Mat& mask) {
  std::vector<Corner> corners(mesh.vertices.size());
  std::vector<cv::Point2f> pixels;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const auto& [position, surface, light] = mesh.vertices[i];
    if (const auto pixel = pixel_of(camera, position)) {
      const float depth = (camera.camera_from_world * position).z();
      corners[i] = {*pixel, {1 / depth, light, surface[0] * grain_cells_per_metre, surface[1] * grain_cells_per_metre}};
      pixels.push_back(*pixel);
    }
  }
  const cv::Rect box = box_round(pixels, 2, image);
  if (box.empty()) return;

  // Drawn at twice the size, and halved with a blur like a lens's.
  for (Corner& corner : corners) corner.at = 2 * (corner.at - cv::Point2f(box.tl()));
  cv::Mat4b fine = cv::Mat::zeros(box.size() * 2, CV_8UC4), layer;
  cv::Mat1f nearness = cv::Mat1f::zeros(fine.size());
  for (const auto& [index, paint] : mesh.faces) {
    const Corner &a = corners[index[0]], &b = corners[index[1]], &c = corners[index[2]];
    if (a.values[0] > 0 && b.values[0] > 0 && c.values[0] > 0) fill(a, b, c, paint, fine, nearness);
  }
  cv::pyrDown(fine, layer);

  for (int y = 0; y < box.height; ++y) {
    cv::Vec3b* under = image.ptr<cv::Vec3b>(box.y + y) + box.x;
    for (int x = 0; x < box.width; ++x) {
      const cv::Vec4b& over = layer(y, x);
      if (over[3] == 0) continue;
      for (int channel = 0; channel < 3; ++channel) {
        under[x][channel] = over[channel] + under[x][channel] * (255 - over[3]) / 255;
      }
      if (over[3] > 127 && !mask.empty()) mask.at<uchar>(box.y + y, box.x + x) = 255;
    }
  }
}

void draw_shadows(const Mesh& mesh, const Camera& camera, cv::Mat& image) {
  constexpr double darkness = 0.16, blur_cells = 1.3;  // Of each lamp's shadow.
  constexpr int fraction_bits = 4, vertex_step = 3;
  const int cell = std::max(1, camera.height / 120);  // Shadows are soft, so they are drawn coarsely.

  std::array<std::vector<std::vector<cv::Point2f>>, lamp_directions.size()> outlines;
  std::vector<cv::Point2f> all;
  for (std::size_t lamp = 0; lamp < outlines.size(); ++lamp) {
    const Eigen::Vector3d slant = lamp_directions[lamp] / lamp_directions[lamp].z();
    std::size_t vertex = 0;
    for (const std::size_t end : mesh.sheet_ends) {
      std::vector<cv::Point2f> pixels;
      for (; vertex < end; vertex += vertex_step) {
        const Eigen::Vector3d& position = mesh.vertices[vertex].position;
        if (const auto pixel = pixel_of(camera, position - position.z() * slant)) pixels.push_back(*pixel);
      }
      if (pixels.empty()) continue;
      cv::convexHull(pixels, outlines[lamp].emplace_back());
      all.insert(all.end(), outlines[lamp].back().begin(), outlines[lamp].back().end());
    }
  }
  const cv::Rect box = box_round(all, 5 * cell, image);
  if (box.empty()) return;

  cv::Mat1b shade = cv::Mat1b::zeros(box.height / cell + 1, box.width / cell + 1);
  for (const auto& of_lamp : outlines) {
    cv::Mat1b shadow = cv::Mat1b::zeros(shade.size());
    for (const auto& outline : of_lamp) {
      std::vector<cv::Point> cells;
      cells.reserve(outline.size());
      for (const cv::Point2f& pixel : outline)
        cells.emplace_back((pixel - cv::Point2f(box.tl())) * (1 << fraction_bits) / cell);
      cv::fillConvexPoly(shadow, cells, 255 * darkness, cv::LINE_8, fraction_bits);
    }
    shade += shadow;
  }
  cv::GaussianBlur(shade, shade, {}, blur_cells);
  cv::resize(shade, shade, {}, cell, cell);
  for (int y = 0; y < box.height; ++y) {
    cv::Vec3b* floor = image.ptr<cv::Vec3b>(box.y + y) + box.x;
    for (int x = 0; x < box.width; ++x) {
      if (const int lost = shade(y, x); lost > 0) {
        for (uchar& value : floor[x].val) value -= (value * lost + 127) / 255;
      }
    }
  }
}

}  // namespace myriad
