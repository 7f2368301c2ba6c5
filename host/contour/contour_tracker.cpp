#include "myriad/contour_tracker.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "contour/looks.hpp"
#include "contour/settings.hpp"
#include "contour/spline.hpp"
#include "myriad/particle_filter.hpp"

namespace myriad {
namespace contour {
namespace {

constexpr double least_area = 16, cells_per_radius = 10;
constexpr int drawn_points = 128, seed_count = 512, judged_draws = 256;
// Of the fit: below the first the outline is lost, and above the second it is surely in view.
constexpr double poor_fit = 0.45, good_fit = 0.7;

Outline checked_outline(const Outline& outline, cv::Size frame) {
  if (outline.size() < 3)
    throw OutlineError(fmt::format("the outline has {} points; give at least 3, round the object", outline.size()));
  const cv::Rect2d picture({}, cv::Size2d(frame)), margins(-picture.br(), 2 * picture.br());
  const auto refuse_off_frame = [&](const char* what, cv::Point2d point) {
    throw OutlineError(
        fmt::format("the outline's {} {:g}, {:g} is off the frame of {} x {}; give pixels from its top left", what,
                    point.x, point.y, frame.width, frame.height));
  };
  for (const cv::Point2d& point : outline)
    if (!margins.contains(point)) refuse_off_frame("point", point);
  const Extent extent = extent_of(outline);
  if (extent.area < least_area) {
    throw OutlineError(fmt::format(
        "the outline encloses {:.3g} square pixels; it needs {}, so give points in pixels, in order round the object",
        extent.area, least_area));
  }
  if (!picture.contains(extent.centre)) refuse_off_frame("centre", extent.centre);
  return outline;
}

Dynamics usual_dynamics(float radius) {
  const FieldMotion position{0.8F, 0, 0.2F * radius}, angle{0.5F, 0, 0.04F}, scale{0.2F, 0.03F, 0.025F},
      proportion{0, 0.15F, 0.025F};
  return {position, position, angle, scale, proportion, proportion};
}

/// A table that the host can read too.
class SharedTable {
 public:
  explicit SharedTable(const Device& device) : buffer_(device) {}

  void assign(const cv::Mat1b& picture) {
    size_ = picture.size();
    cells_ = table_cells({picture.data, picture.total()}, picture.cols, 0);
    buffer_.assign(cells_);
  }
  LookupTable on_host() const { return {cells_.data(), size_.width, size_.height}; }
  LookupTable on_device() const { return {buffer_.span().data, size_.width, size_.height}; }

 private:
  cv::Size_<std::uint32_t> size_;
  std::vector<std::uint8_t> cells_;
  Buffer<std::uint8_t> buffer_;
};

struct Cluster {
  Moving<float> mean{};
  double share = 0;
};

/// The draws within `radius` of the one that has most such neighbours.
Cluster heaviest_cluster(const std::vector<Moving<float>>& draws, double radius) {
  const auto near = [&](const Moving<float>& a) {
    return [&a, radius](const Moving<float>& b) {
      return square(a.shape[0] - b.shape[0]) + square(a.shape[1] - b.shape[1]) <= square(radius);
    };
  };
  const auto neighbours = [&](const Moving<float>& draw) { return std::ranges::count_if(draws, near(draw)); };
  const Moving<float>& middle = *std::ranges::max_element(draws, {}, neighbours);
  const float count = neighbours(middle);
  Cluster cluster{.share = count / draws.size()};
  for (const Moving<float>& draw : draws)
    for (int k = 0; near(middle)(draw) && k < shape_size; ++k) cluster.mean.shape[k] += draw.shape[k] / count;
  return cluster;
}

}  // namespace
}  // namespace contour

using namespace contour;

class ContourTracker::Impl {
 public:
  Impl(const cv::Mat& frame, const Outline& drawn, const ContourSettings& settings,
       const std::optional<Dynamics>& dynamics)
      : settings_(checked(settings)),
        size_(frame.size()),
        spline_(checked_outline(drawn, size_)),
        extent_(extent_of(spline_.points(drawn_points))),
        shrink_(std::max(1, cvRound(extent_.radius() / cells_per_radius))),
        looks_(shrink_, extent_.radius() / shrink_),
        filter(make_model(dynamics), filter_settings()),
        estimate{filter.model().start, Status::tracking, 1, 1.0 * filter.size()} {
    see(frame);
    looks_.learn(outline(), 1);
    see(frame);
    fill_tables();
    usual_score_ = score({bytes_as<std::array<float, shape_size>>(estimate.shape), {}});
  }

  void update(const cv::Mat& frame) {
    if (frame.empty()) {
      filter.predict(seeds(0));
      estimate = {estimate.shape, Status::lost, 0, estimate.ess};
      return;
    }
    see(frame);
    fill_tables();
    const double doubt = std::clamp((good_fit - estimate.fit) / (good_fit - poor_fit), 0.0, 1.0);
    estimate.ess =
        filter.step(seeds(doubt * settings_.reseed), {grey_.on_device(), calm_.on_device(), colour_.on_device()}).ess;
    judge(heaviest_cluster(filter.sample(judged_draws), extent_.radius()));
  }

  Outline outline() const {
    const Affine map(estimate.shape);
    Outline points = spline_.points(drawn_points);
    for (cv::Point2d& point : points) {
      const cv::Point2f offset = point - extent_.centre;
      const Vec2<float> placed = map.point({offset.x, offset.y});
      point = {placed.x, placed.y};
    }
    return points;
  }

 private:
  Condensation make_model(const std::optional<Dynamics>& dynamics) const {
    const cv::Point2f centre = extent_.centre;
    return {.probes = probes_of(spline_, extent_.centre),
            .start = {centre.x, centre.y, 0, 0, 0, 0},
            .dynamics = dynamics.value_or(usual_dynamics(extent_.radius())),
            .cells_per_pixel = 1.0F / shrink_,
            .step = static_cast<float>(std::max(1.0, extent_.radius() / cells_per_radius)),
            .edge_weight = static_cast<float>(settings_.edge_weight),
            .colour_weight = static_cast<float>(settings_.colour_weight)};
  }

  FilterSettings filter_settings() const {
    const bool is_gpu = device_for(settings_.backend).backend() == Backend::cuda;
    return {.particles = settings_.particles.value_or(is_gpu ? 262'144 : 8192),
            .seed = settings_.seed,
            .backend = settings_.backend,
            .threads = settings_.threads};
  }

  void see(const cv::Mat& frame) {
    if (frame.type() != CV_8UC3 || frame.size() != size_)
      throw std::invalid_argument("a contour's frames must be 8-bit BGR, all of one size");
    looks_.see(frame);
  }

  void fill_tables() {
    grey_.assign(looks_.grey());
    calm_.assign(looks_.calm());
    colour_.assign(looks_.colour());
  }

  Seeds seeds(float share) {
    std::vector<float> x, y;
    for (const cv::Point2d& pixel : share > 0 ? looks_.blobs(seed_count) : Outline(1)) {
      x.push_back(pixel.x);
      y.push_back(pixel.y);
    }
    seed_x_.assign(x);
    seed_y_.assign(y);
    return {share, seed_x_.span(), seed_y_.span(), estimate.shape};
  }

  double score(const Moving<float>& state) {
    return filter.model().log_likelihood(state, {grey_.on_host(), calm_.on_host(), colour_.on_host()});
  }

  void judge(const Cluster& cluster) {
    const double found = score(cluster.mean);
    estimate.fit = std::max(found, 0.0) / std::max(usual_score_, 1.0);
    // What lies far off and scores much more than the object ever did is some other thing.
    const auto shape = bytes_as<ShapeVector<float>>(cluster.mean.shape);
    const bool leaps = std::hypot(shape.x - estimate.shape.x, shape.y - estimate.shape.y) > 3 * extent_.radius();
    is_suspect_ = estimate.fit > 1.5 && usual_score_ > 0 && (is_suspect_ || leaps);
    estimate.status = estimate.fit < poor_fit              ? Status::lost
                      : cluster.share < 0.7 || is_suspect_ ? Status::ambiguous
                                                           : Status::tracking;
    if (estimate.status == Status::lost) return;
    estimate.shape = shape;
    if (estimate.status != Status::tracking || estimate.fit < good_fit) return;
    usual_score_ = std::lerp(usual_score_, found, 0.1);
    looks_.learn(outline(), settings_.adaptation);
  }

  ContourSettings settings_;
  cv::Size size_;
  Spline spline_;
  Extent extent_;
  int shrink_;
  Looks looks_;

 public:
  ParticleFilter<Condensation> filter;
  ContourEstimate estimate;

 private:
  SharedTable grey_{filter.device()}, calm_{filter.device()}, colour_{filter.device()};
  Buffer<float> seed_x_{filter.device()}, seed_y_{filter.device()};
  double usual_score_ = 0;
  bool is_suspect_ = false;
};

ContourTracker::ContourTracker(const cv::Mat& first_frame, const Outline& outline, const ContourSettings& settings,
                               const std::optional<Dynamics>& dynamics)
    : impl_(std::make_unique<Impl>(first_frame, outline, settings, dynamics)) {}
ContourTracker::~ContourTracker() = default;

const ContourEstimate& ContourTracker::update(const cv::Mat& frame) {
  impl_->update(frame);
  return estimate();
}

const ContourEstimate& ContourTracker::estimate() const { return impl_->estimate; }
Outline ContourTracker::outline() const { return impl_->outline(); }
const Dynamics& ContourTracker::dynamics() const { return impl_->filter.model().dynamics; }
const Device& ContourTracker::device() const { return impl_->filter.device(); }
std::size_t ContourTracker::particles() const { return impl_->filter.size(); }

}  // namespace myriad
