#include "localization/belief.hpp"

#include <algorithm>
#include <cmath>

namespace myriad {
namespace {

/// Scans closer together than this much travel repeat each other's errors, and count for less.
constexpr double fresh_view = 0.1;

/// After a search, scans are weighed lightly and far apart. A person or a moved cupboard can make a wrong place fit
/// best for a while, and a rival that has died out cannot come back.
constexpr double stride = 0.3;
constexpr double least_trust = 0.1, full_travel = 4;  ///< Trust in a scan grows from the first to 1 over the second.

}  // namespace

Belief::Belief(const Places& places, Origin origin, std::size_t particles, const Milestone& when,
               const LocalizerSettings& settings)
    : settings_(settings),
      most_particles_(particles),
      start_(device_for(settings.backend), places),
      filter_(start_.model(), {particles, settings.seed, settings.backend, settings.threads, settings.resampling.scheme,
                               settings.resampling.below}),
      stepped_(when) {
  if (origin == Origin::searched) searched_ = when.travelled;
  if (settings.smooth) filter_.remember(settings.smooth_lag);
  summarize();
}

bool Belief::follow(const Sweep& sweep, const Milestone& now, Sensing& sensing) {
  const double trust = sweep.ends.empty() ? 0 : trust_in(sweep, now, sensing);
  if (trust == 0) return false;
  const std::optional<Mode> expected = is_sure_ ? std::optional(carried(modes_.front(), now)) : std::nullopt;
  filter_.advance(noisy_step(now.since(stepped_), settings_.motion),
                  searched_ ? sensing.among_rivals(sweep, trust) : sensing.following(sweep, trust, expected));
  stepped_ = weighed_[sweep.scan.lidar] = now;
  const std::size_t bins = summarize();
  if (is_sure_) searched_.reset();
  map_errors_.add(sensing.view(sweep, modes_.front().mean).misfit(sweep.ends));
  ++steps_;
  if (!settings_.particles) adapt_count(bins);
  return true;
}

Agreement Belief::judge(const Sweep& sweep, const Milestone& now, const Sensing& sensing) {
  constexpr double stale = 0.5;  // Seconds.
  judged_[sweep.scan.lidar] = {sensing.agreement(sweep, pose(now)), now.seconds};
  std::erase_if(judged_, [&](const auto& lidar) { return lidar.second.seconds < now.seconds - stale; });
  Agreement mean;
  for (const auto& lidar : judged_) {
    mean.on_walls += lidar.second.agreement.on_walls / judged_.size();
    mean.through_walls += lidar.second.agreement.through_walls / judged_.size();
  }
  return mean;
}

Pose2 Belief::smoothed(std::size_t steps_back) const {
  return find_modes(filter_.sample(is_sure_ ? 512 : 4096, steps_back)).heaviest_first.front().mean;
}

double Belief::trust_in(const Sweep& sweep, const Milestone& now, const Sensing& sensing) {
  const auto last = weighed_.find(sweep.scan.lidar);
  const bool is_first = last == weighed_.end();
  const Pose2 motion = is_first ? Pose2{} : now.since(last->second);
  if (!searched_) {
    if (is_first) return 1;
    // At rest, scans repeat the same errors; counting them again would make the filter overconfident.
    if (travel(motion) < 1e-4) return 0;  // Rounding, which thresholds of zero would let through.
    const bool is_due =
        distance(motion, {}) >= settings_.motion.min_distance || std::abs(motion.yaw) >= settings_.motion.min_turn;
    return is_due ? std::min(1.0, travel(motion) / fresh_view) : 0;
  }
  if (is_first || travel(motion) >= stride) {
    return rest_trust_ = std::pow(least_trust, std::max(0.0, 1 - (now.travelled - *searched_) / full_travel));
  }
  // A robot that stands gets no other view. If the likeliest place explains nearly all of this one, there is little
  // in it to mislead, and in a few steps it is counted once in full.
  constexpr double pause = 0.5, portion = 0.3;
  if (rest_trust_ + portion > 1.01 || now.seconds - last->second.seconds < pause || travel(motion) > 0.02) return 0;
  if (sensing.agreement(sweep, pose(now)).on_walls < 0.9) return 0;
  rest_trust_ += portion;
  return portion;
}

/// Finds the modes from a sample of the cloud, and returns how many bins that fills.
std::size_t Belief::summarize() {
  constexpr std::size_t fewest = 512, most = 1 << 14;
  constexpr double sure_share = 0.98;
  const auto draws = filter_.sample(is_sure_ ? fewest : std::clamp(filter_.size() / 8, fewest, most));
  Modes modes = find_modes(draws);
  modes_ = std::move(modes.heaviest_first);
  is_sure_ = share_around(modes_.front().mean, draws) >= sure_share;
  ess_ = filter_.estimate().ess;
  return modes.bins;
}

void Belief::adapt_count(std::size_t bins) {
  // KLD sampling bounds the error of one step. Between rivals that fit equally well, those errors add up until one
  // wins by chance, so rivals get more.
  constexpr double for_rivals = 32;
  const double fewest = settings_.count.min * (is_sure_ ? 1 : for_rivals);
  const double wanted = std::max(fewest, kld_count(bins, settings_.count.kld_error));
  const auto count = static_cast<std::size_t>(std::min<double>(wanted, most_particles_));
  if (count != filter_.size()) filter_.resample_to(count);
}

std::vector<Mode> Belief::modes(const Milestone& now, std::size_t most) const {
  std::vector<Mode> modes(modes_.begin(), modes_.begin() + std::min(most, modes_.size()));
  for (Mode& mode : modes) {
    mode.covariance = map_errors_.calibrated(mode.covariance, settings_.sensor);
    mode = carried(mode, now);
  }
  return modes;
}

Mode Belief::carried(Mode mode, const Milestone& now) const {
  const Pose2 motion = this->motion(now), moved = Pose2{0, 0, mode.mean.yaw} * motion;
  const PlanarPose<float> sd = noisy_step(motion, settings_.motion).sd;
  Eigen::Matrix3d lever = Eigen::Matrix3d::Identity();
  lever.col(2) << -moved.y, moved.x, 1;
  mode.covariance = lever * mode.covariance * lever.transpose();
  mode.covariance.diagonal() += Eigen::Vector3d(square(sd.x), square(sd.y), square(sd.yaw));
  mode.mean = mode.mean * motion;
  return mode;
}

std::vector<Pose2> Belief::cloud(const Milestone& now, std::size_t draws) const {
  const Pose2 motion = now.since(stepped_);
  std::vector<Pose2> poses;
  for (const auto& draw : filter_.sample(draws)) poses.push_back(Pose2{draw.x, draw.y, draw.yaw} * motion);
  return poses;
}

}  // namespace myriad
