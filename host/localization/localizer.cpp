#include "myriad/localizer.hpp"

#include <fmt/core.h>

#include <Eigen/Geometry>
#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "localization/belief.hpp"
#include "localization/doubt.hpp"
#include "localization/map_search.hpp"
#include "localization/path_smoother.hpp"
#include "localization/settings.hpp"

namespace myriad {
namespace {

LocalizerSettings checked(const OccupancyGrid& map, const LocalizerSettings& settings) {
  if (map.width < 1 || map.height < 1 || map.cells.size() != static_cast<std::size_t>(map.width) * map.height ||
      !(map.resolution >= 1e-3 && map.resolution <= 100) || !is_finite(map.map_from_grid)) {
    throw MapError("the map needs width x height cells, a finite origin, and a resolution from 0.001 to 100 m");
  }
  if (settings.count.min > settings.count.max) {
    throw InputError(
        fmt::format("count.min is {}, above count.max, {}; lower it", settings.count.min, settings.count.max));
  }
  if (const auto& sensor = settings.sensor; sensor.max_range && sensor.min_range >= *sensor.max_range) {
    throw InputError(fmt::format("sensor.min_range is {}, which leaves nothing below sensor.max_range, {}; lower it",
                                 sensor.min_range, *sensor.max_range));
  }
  return checked(settings);
}

void check_finite(const Scan& scan) {
  for (const auto& [name, is_sound] : {std::pair{"time", std::isfinite(scan.time)},
                                       {"angle_min", std::isfinite(scan.angle_min)},
                                       {"angle_increment", std::isfinite(scan.angle_increment)},
                                       {"base_from_laser", is_finite(scan.base_from_laser)},
                                       {"sweep", is_finite(scan.sweep)}}) {
    if (!is_sound) throw InputError(fmt::format("scan.{} is not finite; leave that scan out", name));
  }
}

/// What a search found, on trial beside the belief.
struct Challenger {
  Belief belief;
  Trial trial;
};

}  // namespace

class Localizer::Impl {
 public:
  Impl(const OccupancyGrid& map, const LocalizerSettings& settings)
      : settings_(checked(map, settings)),
        map_from_grid_(map.map_from_grid),
        free_space_(free_space(map)),
        belief_(first_belief(map)),
        sensing_(map, settings_),
        knows_nothing_(!settings_.initial_pose) {}

  PoseEstimate update(const Scan& scan, const Pose2& odom_from_base) {
    check_finite(scan);
    PoseEstimate estimate;
    estimate.odometry_jumped = !odometry_.add({scan.time, odom_from_base});
    const Sweep sweep(limited(scan, settings_.sensor));
    if (!sweep.ends.empty()) {
      if (!knows_nothing_) {
        estimate.updated = belief_.follow(sweep, now(), sensing_);
        agreement_ = belief_.judge(sweep, now(), sensing_);
        doubt_.add(agreement_, experience(now()));
      }
      search(sweep, estimate);
      if (challenger_) try_challenger(sweep, estimate);
    }
    if (settings_.smooth) smoother_.add(scan.time, belief_, now());
    smoother_.settle(belief_, settings_.smooth_lag);
    describe(estimate);
    return estimate;
  }

  std::vector<StampedPose> smoothed(bool all) {
    if (all) smoother_.settle(belief_, 0);
    std::vector<StampedPose> poses = smoother_.take();
    for (StampedPose& stamped : poses) stamped.pose = map_from_grid_ * stamped.pose;
    return poses;
  }

  std::vector<Pose2> cloud(std::size_t draws) const {
    std::vector<Pose2> poses = belief_.cloud(now(), draws);
    for (Pose2& pose : poses) pose = map_from_grid_ * pose;
    return poses;
  }

  SharedPoses share() const { return {belief_.filter().share(), map_from_grid_, belief_.motion(now())}; }
  std::size_t particles() const { return knows_nothing_ ? first_search_count() : belief_.filter().size(); }
  const Device& device() const { return belief_.filter().device(); }

 private:
  const Milestone& now() const { return odometry_.now(); }
  std::size_t first_search_count() const { return settings_.particles.value_or(search_count(free_space_, settings_)); }

  std::size_t count_for(std::size_t wanted) const {
    const std::size_t most = std::min(settings_.count.max, settings_.search.particles_per_update.value_or(SIZE_MAX));
    return settings_.particles.value_or(std::max(settings_.count.min, std::min(wanted, most)));
  }

  Belief first_belief(const OccupancyGrid& map) const {
    if (settings_.initial_pose)
      return {about_initial_pose(map, settings_), Belief::Origin::given, count_for(100'000), {}, settings_};
    if (free_space_.poses.empty())
      throw MapError("the map has no free space to search; check its free_thresh, or give initial_pose");
    return {free_space_, Belief::Origin::searched, 8192, {}, settings_};  // Only to be shown.
  }

  /// Each filter needs noise of its own.
  LocalizerSettings reseeded() {
    LocalizerSettings settings = settings_;
    settings.seed += ++filters_ << 32;
    return settings;
  }

  /// Starts a search if one is called for, and takes it a slice further.
  void search(const Sweep& sweep, PoseEstimate& estimate) {
    if (search_ && doubt_.has_passed()) search_.reset();
    if (!search_ && knows_nothing_) {
      search_.emplace(free_space_, std::nullopt, first_search_count(), sweep, now(), reseeded());
    } else if (!search_ && !challenger_ && doubt_.wants_search(experience(now()))) {
      doubt_.start_search();
      Places space = doubt_.is_nearby() ? Places{{}, free_space_.sd} : free_space_;
      const std::size_t count = search_count(space, settings_);
      search_.emplace(std::move(space), belief_.pose(now()), count, sweep, now(), reseeded());
    }
    if (!search_) return;
    estimate.particles = search_->advance(sensing_);
    if (!search_->is_done()) return;
    Belief found(search_->found(), Belief::Origin::searched, count_for(search_->found().poses.size()), search_->when(),
                 reseeded());
    found.follow(search_->sweep(), search_->when(), sensing_);
    challenger_.emplace(Challenger{std::move(found), Trial(experience(now()))});
    search_.reset();
  }

  void try_challenger(const Sweep& sweep, PoseEstimate& estimate) {
    Belief& rival = challenger_->belief;
    rival.follow(sweep, now(), sensing_);
    const Agreement its_agreement = rival.judge(sweep, now(), sensing_);
    const Outcome outcome = knows_nothing_ ? Outcome::won
                                           : challenger_->trial.add(agreement_, its_agreement,
                                                                    inverse(belief_.pose(now())) * rival.pose(now()),
                                                                    doubt_.status(), experience(now()));
    if (outcome == Outcome::open) return;
    if (outcome == Outcome::won) {
      smoother_.settle(belief_, 0);
      belief_ = std::move(rival);
      agreement_ = its_agreement;
      doubt_ = {};
      doubt_.add(agreement_, experience(now()));
      estimate.updated = true;
      estimate.relocated = !std::exchange(knows_nothing_, false);
    } else {
      doubt_.end_search(outcome, experience(now()));
    }
    challenger_.reset();
  }

  Status status(const Mode& mode) const {
    if (knows_nothing_ || doubt_.status() == Status::lost) return Status::lost;
    const bool is_challenged = search_ || (challenger_ && challenger_->trial.is_contested());
    const bool is_vague = mode.covariance(0, 0) + mode.covariance(1, 1) > square(0.5);  // As after blind scans.
    return belief_.is_sure() && !is_challenged && !is_vague ? doubt_.status() : Status::ambiguous;
  }

  void describe(PoseEstimate& estimate) const {
    constexpr std::size_t most_rivals = 4;
    const std::vector<Mode> modes = belief_.modes(now(), belief_.is_sure() ? 1 : 1 + most_rivals);
    estimate.map_from_base = map_from_grid_ * modes.front().mean;
    const Eigen::Matrix3d turn(Eigen::AngleAxisd(map_from_grid_.yaw, Eigen::Vector3d::UnitZ()));
    estimate.covariance = turn * modes.front().covariance * turn.transpose();
    estimate.status = status(modes.front());
    estimate.particles = settings_.particles.value_or(std::max(estimate.particles, belief_.filter().size()));
    estimate.ess = belief_.ess();
    estimate.fit = agreement_.on_walls;
    estimate.through_walls = agreement_.through_walls;
    estimate.searching = search_ || challenger_;
    if (estimate.status == Status::tracking) return;
    const bool is_challenged = challenger_ && challenger_->trial.is_contested();
    for (const Mode& mode :
         is_challenged ? challenger_->belief.modes(now(), most_rivals) : std::vector(modes.begin() + 1, modes.end())) {
      estimate.rivals.push_back({map_from_grid_ * mode.mean, mode.weight});
    }
  }

  LocalizerSettings settings_;
  Pose2 map_from_grid_;
  Places free_space_;
  Belief belief_;
  Sensing sensing_;
  Odometry odometry_;
  bool knows_nothing_;   ///< Until the first search has ended.
  Agreement agreement_;  ///< Of the belief with the last scan that had a return.
  Doubt doubt_;
  PathSmoother smoother_;
  std::optional<MapSearch> search_;
  std::optional<Challenger> challenger_;
  std::uint64_t filters_ = 0;
};

Localizer::Localizer(const OccupancyGrid& map, const LocalizerSettings& settings)
    : impl_(std::make_unique<Impl>(map, settings)) {}
Localizer::Localizer(Localizer&&) noexcept = default;
Localizer& Localizer::operator=(Localizer&&) noexcept = default;
Localizer::~Localizer() = default;

PoseEstimate Localizer::update(const Scan& scan, const Pose2& odom_from_base) {
  return impl_->update(scan, odom_from_base);
}

std::vector<StampedPose> Localizer::smoothed(bool all) { return impl_->smoothed(all); }
std::vector<Pose2> Localizer::cloud(std::size_t draws) const { return impl_->cloud(draws); }
SharedPoses Localizer::share() const { return impl_->share(); }
std::size_t Localizer::particles() const { return impl_->particles(); }
const Device& Localizer::device() const { return impl_->device(); }

}  // namespace myriad
