#include "localization/sensing.hpp"

#include <algorithm>
#include <cmath>

namespace myriad {

Sweep::Sweep(Scan limited) : scan(std::move(limited)), ends(beam_ends(scan)) {
  constexpr float cover = 0.5F;
  const auto beyond =
      std::ranges::count_if(scan.ranges, [&](float range) { return scan.is_return(range) && range > cover; });
  if (static_cast<std::size_t>(beyond) * 20 < ends.size()) ends.clear();
}

Sensing::Sensing(const OccupancyGrid& map, const LocalizerSettings& settings)
    : Sensing(WallDistances(map, std::max(settings.sensor.sigma, blurs.front())), settings,
              device_for(settings.backend)) {}

Sensing::Sensing(const WallDistances& walls, const LocalizerSettings& settings, const Device& device)
    : independent_beams_(settings.sensor.independent_beams),
      field_(walls.field(device, settings.sensor.sigma, settings.sensor.floor)),
      on_host_(std::make_shared<GapsBuffer>(walls.gaps(device_for(Backend::cpu)))),
      on_device_(device.backend() == Backend::cpu ? on_host_ : std::make_shared<GapsBuffer>(walls.gaps(device))),
      ends_(device),
      lines_(device) {
  for (const double sigma : blurs) blurred_.push_back(walls.field(device, sigma, settings.sensor.floor));
  if (settings.sensor.model == SensorModel::beam) beam_sensor_.emplace(on_device_, settings, device);
}

Beams Sensing::blurred(const Sweep& sweep, std::size_t blur, double trust) {
  constexpr std::size_t count = 60;
  Beams beams = on_field(thinned(sweep.ends, count), blurred_[blur], trust);
  // In the earlier layers, a pose is too rough to say whether a beam clears a door's frame.
  if (blur + 1 == blurs.size()) beams.sight = sight_lines(sweep, trust);
  return beams;
}

Beams Sensing::among_rivals(const Sweep& sweep, double trust) {
  constexpr std::size_t count = 120;
  Beams beams = on_field(thinned(sweep.ends, count), field_, trust);
  beams.sight = sight_lines(sweep, trust);
  return beams;
}

Beams Sensing::following(const Sweep& sweep, double trust, const std::optional<Mode>& expected) {
  if (beam_sensor_) return {.rays = beam_sensor_->rays(sweep.scan, trust)};
  if (!expected) return on_field(sweep.ends, field_, trust);
  const Eigen::Vector3f sd = expected->covariance.diagonal().cwiseMax(0).cwiseSqrt().cast<float>();
  return on_field(view(sweep, expected->mean).without_clutter(sweep.ends, std::max(sd.x(), sd.y()), sd.z()), field_,
                  trust);
}

Beams Sensing::on_field(const BeamEnds& ends, const FieldBuffer& field, double trust) {
  ends_.assign(ends);
  return {ends_.span(), field.field, static_cast<float>(trust * beam_weight(ends.size(), independent_beams_))};
}

SightLines Sensing::sight_lines(const Sweep& sweep, double trust) {
  constexpr std::size_t count = 12;
  constexpr float shortest = 1.6F, longest = 10, nats_per_beam = 2;
  const Vec2<float> lidar = place_of(sweep.scan.base_from_laser);
  BeamEnds far = sweep.ends;
  std::erase_if(far, [&](Vec2<float> end) { return SightLine::between(lidar, end).length < shortest; });
  std::vector<SightLine> lines;
  for (const auto& end : thinned(far, count)) {
    const SightLine line = SightLine::between(lidar, end);
    lines.push_back({line.along, std::min(0.8F * line.length - 0.2F, longest)});  // Well clear of its own wall.
  }
  lines_.assign(lines);
  return {lines_.span(), lidar, on_device_->gaps,
          static_cast<float>(trust * nats_per_beam * independent_beams_ / count)};
}

}  // namespace myriad
