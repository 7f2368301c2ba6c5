#include "localization/beam_sensor.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>
#include <vector>

#include "localization/beam_ends.hpp"
#include "localization/fill_ranges.hpp"

namespace myriad {
namespace {

constexpr double hit_width = 6;  // In sigmas. Farther from the wall, a reading is no hit.

LocalizerSettings::Beam normalized(LocalizerSettings::Beam beam) {
  const double sum = beam.hit_share + beam.short_share + beam.max_share + beam.random_share;
  for (double* share : {&beam.hit_share, &beam.short_share, &beam.max_share, &beam.random_share}) *share /= sum;
  return beam;
}

/// The finest table that fits, yet to be given its memory, or an empty one.
RangeTable plan_table(const WallGaps& gaps, double sigma, std::size_t megabytes) {
  // Rounding to this unit widens a hit by 6%.
  const auto unit = static_cast<float>(1.25 * sigma * gaps.cells_per_metre);
  for (const auto& [heading_bits, spacing] : {std::pair{9, 1U}, {8, 1U}, {8, 2U}}) {
    const RangeTable table{.width = gaps.table.width / spacing,
                           .height = gaps.table.height / spacing,
                           .heading_bits = heading_bits,
                           .spacing = static_cast<float>(spacing),
                           .unit = unit};
    if (table.bytes() <= std::min<std::size_t>(megabytes * 1'000'000, UINT32_MAX)) return table;
  }
  return {};
}

}  // namespace

BeamSensor::BeamSensor(std::shared_ptr<const GapsBuffer> walls, const LocalizerSettings& settings, const Device& device)
    : walls_(std::move(walls)),
      mixture_(normalized(settings.beam)),
      // A wall is known no better than to its cell.
      sigma_(std::max(settings.sensor.sigma, 0.7 / walls_->gaps.cells_per_metre)),
      independent_beams_(settings.sensor.independent_beams),
      ranges_(device),
      table_(plan_table(walls_->gaps, sigma_, settings.beam.table_megabytes)),
      rays_(device) {
  if (table_bytes() == 0) return;
  require_memory(device, table_bytes(), "beam.table_megabytes: the ranges of this map");
  table_.ranges = ranges_.resize(table_bytes());
#if MYRIAD_CUDA
  if (device.backend() == Backend::cuda) {
    fill_ranges_on_gpu(table_, walls_->gaps);
    return;
  }
#endif
  fill_ranges_on_cpu(table_, walls_->gaps, thread_count(settings.threads));
}

Rays BeamSensor::rays(const Scan& scan, double trust) {
  const WallGaps& gaps = walls_->gaps;
  const double scale = gaps.cells_per_metre;
  // All rays start where the lidar is in mid-sweep, and pass through their beams' true ends.
  const Pose2 start = Pose2{scan.sweep.x / 2, scan.sweep.y / 2, scan.sweep.yaw / 2} * scan.base_from_laser;
  if (!(scan.range_max > std::max(scan.range_min, 0.0F))) return {};
  // No wall lies farther than the map is wide, whatever a driver says of its reach.
  const double span = std::min<double>(scan.range_max, std::hypot(gaps.table.width, gaps.table.height) / scale);

  std::vector<Ray> rays;
  rays.reserve(scan.ranges.size());
  for_each_beam(scan, [&](float reading, Vec2<double> from, Vec2<double> along) {
    const bool has_no_return = reading >= static_cast<float>(span);
    if (!has_no_return && !scan.is_return(reading)) return;
    const double length = has_no_return ? span : reading;
    const double x = from.x - start.x + length * along.x, y = from.y - start.y + length * along.y;
    const auto bearing = static_cast<float>(std::atan2(y, x));
    Ray& ray = rays.emplace_back(has_no_return ? unreturned(span) : returned(std::sqrt(x * x + y * y), span));
    ray.along = direction(bearing);
    ray.bearing = binary_angle(bearing);
  });
  if (rays.empty()) return {};

  const auto far =
      std::stable_partition(rays.begin(), rays.end(), [&](const Ray& ray) { return ray.reach <= table_.horizon(); });
  rays_.assign(rays);
  return {.rays = rays_.span(),
          .tabled = static_cast<std::uint32_t>(far - rays.begin()),
          .start = place_of({scale * start.x, scale * start.y}),
          .gaps = gaps,
          .table = table_,
          .sharpness = static_cast<float>(0.5 * std::numbers::log2e / square(scale * sigma_)),
          .weight = static_cast<float>(trust * beam_weight(rays.size(), independent_beams_))};
}

/// The share of beams that get as far as a wall at this range.
double BeamSensor::wall_share(double range) const {
  return mixture_.hit_share + mixture_.short_share * std::exp(-mixture_.short_rate * range);
}

Ray BeamSensor::returned(double range, double span) const {
  const double scale = walls_->gaps.cells_per_metre, random = mixture_.random_share / span;
  Ray ray{};
  ray.range = scale * range;
  ray.reach = scale * (range + hit_width * sigma_);
  ray.hit = wall_share(range) / (sigma_ * std::sqrt(2 * std::numbers::pi));
  ray.if_short = random + mixture_.short_rate * (wall_share(range) - mixture_.hit_share);
  ray.if_long = random;
  return ray;
}

/// It is scored as a hit on all walls from just beyond the lidar's reach on. So its likelihood rises about the reach as
/// the chance does that noise carries a reading past it.
Ray BeamSensor::unreturned(double span) const {
  constexpr double half_height = 1.1774;  // Of a Gaussian, in sigmas.
  Ray ray{};
  ray.range = walls_->gaps.cells_per_metre * (span + half_height * sigma_);
  // A wall beyond the table's horizon may well give no return, and these rays would be the slowest to cast.
  if (table_bytes() > 0) ray.range = std::min(ray.range, table_.horizon());
  ray.reach = ray.range;
  ray.hit = wall_share(span);
  ray.if_short = ray.if_long = mixture_.max_share;
  return ray;
}

}  // namespace myriad
