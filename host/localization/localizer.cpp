#include "myriad/localizer.hpp"

#include <fmt/core.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "localization/beam_ends.hpp"
#include "localization/modes.hpp"
#include "localization/odometry.hpp"
#include "localization/prior.hpp"
#include "localization/settings.hpp"
#include "localization/wall_distances.hpp"
#include "myriad/particle_filter.hpp"

namespace myriad {
namespace {

// Travel is metres driven plus radians turned: either shows the lidar about as much that is new.

/// Scans closer together than this much travel repeat each other's errors, and count for less.
constexpr double fresh_view = 0.1;

/// The pose is `tracking` when this share of the belief lies around it.
constexpr double sure_share = 0.98;

/// A search looks at its first scan through ever sharper fields, then weighs scans lightly and far apart. A person or
/// a moved cupboard can make a wrong place fit best for a while, and a rival that has died out cannot come back.
namespace search {
constexpr std::array sigmas{0.5, 0.3, 0.18};
constexpr std::size_t first_scan_beams = 60;
constexpr double first_scan_trust = 0.5, survival = 0.2;
constexpr double stride = 0.3;                        ///< The travel between its steps.
constexpr double least_trust = 0.1, full_travel = 4;  ///< Trust in a scan grows from the first to 1 over the second.
}  // namespace search

LocalizerSettings checked(const OccupancyGrid& map, const LocalizerSettings& settings) {
  if (map.width < 1 || map.height < 1 || map.cells.size() != static_cast<std::size_t>(map.width) * map.height ||
      !(map.resolution >= 1e-3 && map.resolution <= 100) || !is_finite(map.map_from_grid)) {
    throw MapError("the map needs width x height cells, a finite origin, and a resolution from 0.001 to 100 m");
  }
  if (settings.count.min > settings.count.max) {
    throw InputError(
        fmt::format("count.min is {}, above count.max, {}; lower it", settings.count.min, settings.count.max));
  }
  return checked(settings);
}

}  // namespace

class Localizer::Impl {
 public:
  Impl(const OccupancyGrid& map, const LocalizerSettings& settings)
      : settings_(checked(map, settings)),
        map_from_grid_(map.map_from_grid),
        prior_(map, settings_, device_for(settings_.backend)),
        filter_(prior_.model, {prior_.particles, settings_.seed, settings_.backend, settings_.threads,
                               settings_.resampling.scheme, settings_.resampling.below}),
        ends_on_device_(filter_.device()) {
    const auto& sensor = settings_.sensor;
    const WallDistances walls(map, std::max(sensor.sigma, search::sigmas.front()));
    field_ = walls.field(filter_.device(), sensor.sigma, sensor.floor);
    if (settings_.initial_pose) return;
    searched_ = 0;
    for (const double sigma : search::sigmas)
      wide_fields_.push_back(walls.field(filter_.device(), sigma, sensor.floor));
  }

  PoseEstimate update(const Scan& scan, const Pose2& odom_from_base) {
    const bool jumped = !odometry_.add({scan.time, odom_from_base});
    const BeamEnds ends = is_due() ? beam_ends(scan) : BeamEnds{};
    if (!ends.empty()) {
      step(ends);
    } else if (!mode_) {
      summarize();
    }
    return {.map_from_base = map_from_grid_ * mode_->mean * odometry_.motion(),
            .covariance = covariance(),
            .status = status_,
            .particles = filter_.size(),
            .ess = ess_,
            .updated = !ends.empty(),
            .odometry_jumped = jumped,
            .fit = fit_};
  }

  std::vector<Pose2> cloud(std::size_t draws) const {
    std::vector<Pose2> poses;
    for (const auto& draw : filter_.sample(draws)) {
      poses.push_back(map_from_grid_ * Pose2{draw.x, draw.y, draw.yaw} * odometry_.motion());
    }
    return poses;
  }

  const ParticleFilter<LidarRobot>& filter() const { return filter_; }

 private:
  double travel() const { return odometry_.driven() + odometry_.turned(); }

  /// At rest, scans repeat the same errors; counting them again would make the filter overconfident.
  bool is_due() const {
    if (!has_stepped_) return true;
    if (travel() < 1e-4) return false;  // Rounding, which thresholds of zero would let through.
    if (searched_) return travel() >= search::stride;
    return odometry_.driven() >= settings_.motion.min_distance || odometry_.turned() >= settings_.motion.min_turn;
  }

  void step(const BeamEnds& ends) {
    double trust = has_stepped_ ? std::min(1.0, travel() / fresh_view) : 1;
    OdometryStep motion = odometry_.step(settings_.motion);
    if (searched_) {
      if (has_stepped_) *searched_ += travel();
      trust *= std::pow(search::least_trust, std::max(0.0, 1 - *searched_ / search::full_travel));
    }
    if (searched_ && !has_stepped_) {
      anneal(thinned(ends, search::first_scan_beams));
      motion = {};  // A robot that may be anywhere is still anywhere after it has moved.
    }
    const Beams beams = measurement(ends, *field_, trust);
    const double evidence_before = evidence_;
    filter_.advance(motion, beams);
    odometry_.restart();
    has_stepped_ = true;

    const std::size_t bins = summarize();
    // The evidence of a scan runs from 0, if every beam ends on a wall, down to the highest cost for them all.
    const double worst = -LikelihoodField::highest_cost * beams.field.nats_per_cost * beams.weight * beams.ends.size;
    fit_ = std::clamp(1 - (evidence_ - evidence_before) / worst, 0.0, 1.0);
    if (status_ == Status::tracking) searched_.reset();
    if (!settings_.particles) adapt_count(bins);
  }

  void anneal(const BeamEnds& ends) {
    constexpr float typical_range = 4;  // Turns a spread in metres into one in radians.
    float spread = 0;
    for (std::size_t layer = 0; layer < search::sigmas.size(); ++layer) {
      filter_.anneal(measurement(ends, wide_fields_[layer], search::first_scan_trust),
                     {.diffusion = {spread, spread, spread / typical_range}, .survival = search::survival});
      spread = static_cast<float>(search::sigmas[layer] / 4);
    }
  }

  Beams measurement(const BeamEnds& ends, const FieldBuffer& field, double trust) {
    ends_on_device_.assign(ends);
    const double weight = trust * beam_weight(ends.size(), settings_.sensor.independent_beams);
    return {ends_on_device_.span(), field.field, static_cast<float>(weight)};
  }

  /// Finds the mode and the status from a sample of the cloud, and returns how many bins that fills.
  std::size_t summarize() {
    constexpr std::size_t fewest = 512, most = 1 << 16;
    const auto draws = filter_.sample(searched_ ? std::clamp(filter_.size() / 16, fewest, most) : fewest);
    const Modes modes = find_modes(draws);
    mode_ = modes.heaviest_first.front();
    status_ = share_around(mode_->mean, draws) >= sure_share ? Status::tracking : Status::ambiguous;
    const auto estimate = filter_.estimate();
    ess_ = estimate.ess;
    evidence_ = estimate.log_evidence;
    return modes.bins;
  }

  void adapt_count(std::size_t bins) {
    // KLD sampling bounds the error of one step. Between rivals that fit equally well, those errors add up until one
    // wins by chance, so rivals get more.
    constexpr double for_rivals = 32;
    const double fewest = settings_.count.min * (status_ == Status::ambiguous ? for_rivals : 1);
    const double wanted = std::max(fewest, kld_count(bins, settings_.count.kld_error));
    const auto count = static_cast<std::size_t>(std::min<double>(wanted, prior_.particles));
    if (count != filter_.size()) filter_.resample_to(count);
  }

  /// The mode's, grown by the motion since the last step, in the map's frame.
  Eigen::Matrix3d covariance() const {
    const Pose2 moved = Pose2{0, 0, mode_->mean.yaw} * odometry_.motion();
    Eigen::Matrix3d lever = Eigen::Matrix3d::Identity();
    lever.col(2) << -moved.y, moved.x, 1;
    const PlanarPose<float> sd = odometry_.step(settings_.motion).sd;
    Eigen::Matrix3d in_grid = lever * mode_->covariance * lever.transpose();
    in_grid.diagonal() += Eigen::Vector3d(square(sd.x), square(sd.y), square(sd.yaw));
    const Eigen::Matrix3d turn(Eigen::AngleAxisd(map_from_grid_.yaw, Eigen::Vector3d::UnitZ()));
    return turn * in_grid * turn.transpose();
  }

  LocalizerSettings settings_;
  Pose2 map_from_grid_;
  Prior prior_;
  ParticleFilter<LidarRobot> filter_;
  Buffer<Vec2<float>> ends_on_device_;
  std::optional<FieldBuffer> field_;
  std::vector<FieldBuffer> wide_fields_;  ///< For a search.

  Odometry odometry_;
  bool has_stepped_ = false;
  std::optional<double> searched_;  ///< The travel since a search began, while it lasts.
  std::optional<Mode> mode_;        ///< At the last step, in the grid's frame.
  Status status_ = Status::ambiguous;
  double ess_ = 0, evidence_ = 0, fit_ = 0;
};

Localizer::Localizer(const OccupancyGrid& map, const LocalizerSettings& settings)
    : impl_(std::make_unique<Impl>(map, settings)) {}
Localizer::Localizer(Localizer&&) noexcept = default;
Localizer& Localizer::operator=(Localizer&&) noexcept = default;
Localizer::~Localizer() = default;

PoseEstimate Localizer::update(const Scan& scan, const Pose2& odom_from_base) {
  return impl_->update(scan, odom_from_base);
}

std::vector<Pose2> Localizer::cloud(std::size_t draws) const { return impl_->cloud(draws); }
std::size_t Localizer::particles() const { return impl_->filter().size(); }
const Device& Localizer::device() const { return impl_->filter().device(); }

}  // namespace myriad
