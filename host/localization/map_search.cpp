#include "localization/map_search.hpp"

#include <algorithm>
#include <cmath>

namespace myriad {
namespace {

/// Puts a further eighth of the places within a few metres of a pose. They get a finer search, and where two places
/// look alike the nearer starts out the likelier.
Places with_more_near(Places space, const Pose2& pose) {
  constexpr double radius = 2;
  const std::size_t count = std::max<std::size_t>(space.poses.size() / 8, 256);
  for (std::size_t i = 0; i < count; ++i) {
    constexpr double golden_angle = 2.39996;  // A sunflower's spiral, here denser toward its centre.
    const Vec2<double> out = direction(golden_angle * i);
    const double reach = radius * i / count;
    space.poses.push_back(narrowed({pose.x + reach * out.x, pose.y + reach * out.y, 0}));
  }
  return space;
}

}  // namespace

std::size_t search_count(const Places& space, const LocalizerSettings& settings) {
  const double wanted = settings.count.per_square_metre * square(2 * space.sd.x) * space.poses.size();
  return static_cast<std::size_t>(
      std::clamp<double>(std::max(space.poses.empty() ? 2e5 : 1e6, wanted), settings.count.min, settings.count.max));
}

MapSearch::MapSearch(Places space, std::optional<Pose2> last_pose, std::size_t particles, Sweep sweep,
                     const Milestone& when, const LocalizerSettings& settings)
    : space_(last_pose ? with_more_near(std::move(space), *last_pose) : std::move(space)),
      found_{{}, {0.03F, 0.03F, 0.03F / typical_range}},
      sweep_(std::move(sweep)),
      when_(when),
      slices_((particles - 1) / settings.search.particles_per_update.value_or(particles) + 1),
      filter_settings_{particles / slices_, settings.seed, settings.backend, settings.threads,
                       settings.resampling.scheme} {}

std::size_t MapSearch::advance(Sensing& sensing) {
  constexpr double trust = 0.5, survival = 0.2;
  const std::size_t particles = filter_settings_.particles, places = space_.poses.size();
  const std::size_t first = slice_ * places / slices_, end = std::max(first + 1, (slice_ + 1) * places / slices_);
  ++slice_;
  const StartBuffer start(device_for(filter_settings_.backend), std::span(space_.poses).subspan(first, end - first),
                          space_.sd);
  if (filter_) {
    filter_->model() = start.model();
    filter_->restart(particles);
  } else {
    filter_.emplace(start.model(), filter_settings_);
  }

  float spread = 0;
  for (std::size_t blur = 0; blur < Sensing::blurs.size(); ++blur) {
    filter_->resample_to(std::max<std::size_t>(1, particles >> blur));  // Ever less of the map is left.
    filter_->anneal(sensing.blurred(sweep_, blur, trust),
                    {.diffusion = {spread, spread, spread / typical_range}, .survival = survival});
    spread = static_cast<float>(Sensing::blurs[blur] / 4);
  }
  const auto draws = filter_->sample(particles / 8 + 1);
  found_.poses.insert(found_.poses.end(), draws.begin(), draws.end());
  return particles;
}

}  // namespace myriad
