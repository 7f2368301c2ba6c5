#include "bags/bag_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "bags/cursor.hpp"
#include "formats/text.hpp"
#include "myriad/error.hpp"

namespace myriad {
namespace {

constexpr std::size_t max_waiting_bytes = 32 << 20, max_link_poses = 200'000;
constexpr double max_sweep_seconds = 0.5;

std::size_t bytes_of(const Scan& scan) { return 2 * sizeof(Scan) + scan.ranges.size() * sizeof(float); }

std::string place_of(const Series& series, double time) {
  return fmt::format("time {:.6f} on {}", time, printable(series.topic));
}

/// Turns a scan into that of a level, upright lidar which sees the same points from above.
void flatten(Scan& scan, const Pose3& base_from_laser) {
  scan.base_from_laser = projected(base_from_laser);
  if (tilt_degrees(base_from_laser) > 1) {
    const Eigen::Vector3d up = base_from_laser.rotation.conjugate() * Eigen::Vector3d::UnitZ();
    for (std::size_t beam = 0; beam < scan.ranges.size(); ++beam) {
      const double rise = up.x() * std::cos(scan.bearing(beam)) + up.y() * std::sin(scan.bearing(beam));
      if (scan.is_return(scan.ranges[beam])) scan.ranges[beam] *= std::sqrt(1 - rise * rise);
    }
  }
  if (uprightness(base_from_laser) < 0) {
    scan.angle_min = -scan.angle_min;
    scan.angle_increment = -scan.angle_increment;
  }
}

/// Whether two scans of one lidar were taken from the same pose, though a few people may have moved.
bool look_alike(const Scan& a, const Scan& b) {
  std::size_t both = 0, same = 0;
  for (std::size_t beam = 0; beam < std::min(a.ranges.size(), b.ranges.size()); ++beam) {
    if (!a.is_return(a.ranges[beam]) || !b.is_return(b.ranges[beam])) continue;
    ++both;
    same += std::abs(a.ranges[beam] - b.ranges[beam]) < 0.05;
  }
  return same > 0.8 * both;
}

}  // namespace

BagReader::BagReader(Survey survey, const BagSettings& settings)
    : survey_(std::move(survey)), choice_(choose(survey_, settings)) {
  if (!choice_.problems.empty()) {
    // Damage may be why something is missing.
    choice_.problems.insert(choice_.problems.end(), survey_.warnings.begin(), survey_.warnings.end());
    throw InputError({survey_.path}, fmt::format("{}", fmt::join(choice_.problems, "; and ")));
  }
  std::set<std::string> topics;
  const auto follow = [&](const Chain& chain, bool even_if_still) {
    for (const Hop& hop : chain) {
      const LinkSummary& link = survey_.links.at(hop.link);
      if (!link.moves && !(even_if_still && link.kind != MessageKind::static_tf)) continue;
      links_[hop.link];
      topics.insert(hop.link.topic);
    }
  };
  follow(choice_.odometry, false);
  if (links_.empty()) follow(choice_.odometry, true);  // Its stamps must still meet the scans'.
  for (const ChosenLidar& lidar : choice_.lidars) {
    lidars_.emplace(lidar.scans, LidarState{static_cast<int>(lidars_.size())});
    topics.insert(lidar.scans.topic);
    follow(lidar.mount, false);
  }
  const auto is_wanted = [topics](const Topic& topic) {
    return topics.contains(topic.name) && kind_of(topic) != MessageKind::other;
  };
  // Sorting joins topics that were written one after another, but it would mix what came before and after a step.
  const bool is_set_back = std::ranges::any_of(
      choice_.lidars, [&](const ChosenLidar& lidar) { return survey_.lidars.at(lidar.scans).is_clock_set_back; });
  bag_.emplace(survey_.path, is_wanted, is_set_back ? MessageOrder::as_stored : MessageOrder::by_time);

  first_ = find_entry();
  if (first_) return;
  throw InputError({survey_.path}, tilted_.count > 0 ? "no scan is level; the first is at " + tilted_.first
                                                     : clock_mismatch(survey_, choice_));
}

std::optional<LogEntry> BagReader::next() { return first_ ? std::exchange(first_, std::nullopt) : find_entry(); }

double BagReader::progress() const {
  std::size_t all = 0;
  for (const ChosenLidar& lidar : choice_.lidars) all += survey_.lidars.at(lidar.scans).stamps.count;
  return bag_ || !waiting_.empty() ? std::min(1.0, 1.0 * scans_ / all) : 1;
}

std::size_t BagReader::skipped() const {
  return survey_.bad_messages + stray_stamps_.count + disordered_.count + unplaced_.count + tilted_.count;
}

std::vector<std::string> BagReader::warnings() const {
  std::vector<std::string> warnings = survey_.warnings;
  warnings.insert(warnings.end(), choice_.warnings.begin(), choice_.warnings.end());
  stray_stamps_.report(warnings, "skipped", "message");
  for (const Tally* tally : {&disordered_, &unplaced_, &tilted_}) tally->report(warnings, "skipped", "scan");
  resting_.report(warnings, "took the robot to be at rest for", "scan");
  skewed_.report(warnings, "did not de-skew", "scan");
  return warnings;
}

void BagReader::read_message() {
  if (const std::optional<BagMessage> message = bag_->next()) {
    try {
      take(*message);
    } catch (const Malformed&) {
      return;  // The survey has counted it.
    }
    return;
  }
  bag_.reset();
  for (auto& [series, lidar] : lidars_) queue(series, lidar.clock.finish(now_));
  for (auto& [series, link] : links_) remember(series, link.history, link.clock.finish(now_));
}

void BagReader::take(const BagMessage& message) {
  const std::string& topic = message.topic->name;
  if (kind_of(*message.topic) == MessageKind::scan) {
    ScanMessage decoded = decode_scan(message);
    const auto lidar = lidars_.find({topic, "", std::string(decoded.frame)});
    if (lidar == lidars_.end()) return;
    const double time = decoded.scan.time;
    decoded.scan.lidar = lidar->second.index;
    return queue(lidar->first, lidar->second.clock.add(now_, time, {std::move(decoded.scan), decoded.sweep_seconds}));
  }
  for (const Transform& transform : decode_transforms(message)) {
    const auto link = links_.find({topic, std::string(transform.parent), std::string(transform.child)});
    if (link == links_.end() || !transform.is_valid) continue;
    LinkState& state = link->second;
    remember(link->first, state.history, state.clock.add(now_, transform.time, transform.parent_from_child));
  }
}

void BagReader::queue(const Series& series, Dated<Sweep>&& dated) {
  note_stray(series, dated.stray);
  for (auto& [moment, sweep] : dated.items) {
    waiting_bytes_ += bytes_of(sweep.scan);
    waiting_.emplace(moment, std::move(sweep));
  }
}

void BagReader::remember(const Series& series, LinkHistory& history, const Dated<Pose3>& dated) {
  note_stray(series, dated.stray);
  for (const auto& [moment, pose] : dated.items) history.add(moment, pose);
  while (history.size() > max_link_poses) history.forget_oldest();
}

void BagReader::note_stray(const Series& series, std::optional<double> time) {
  if (time) stray_stamps_.add(place_of(series, *time), "its stamp leaps away from those around it");
}

bool BagReader::is_first_scan_ready() const {
  if (waiting_.empty()) return false;
  const Moment& first = waiting_.begin()->first;
  const Moment settled{first.epoch, first.time + max_sweep_seconds + max_disorder};
  const auto has_passed = [&](const auto& series) { return series.second.clock.newest() > settled; };
  const auto is_full = [](const auto& link) { return link.second.history.size() == max_link_poses; };
  return (std::ranges::all_of(lidars_, has_passed) && std::ranges::all_of(links_, has_passed)) ||
         waiting_bytes_ > max_waiting_bytes || std::ranges::any_of(links_, is_full);
}

std::optional<LogEntry> BagReader::find_entry() {
  for (;;) {
    while (bag_ && !is_first_scan_ready()) read_message();
    if (waiting_.empty()) return std::nullopt;
    auto first = waiting_.extract(waiting_.begin());
    const Moment moment = first.key();
    waiting_bytes_ -= bytes_of(first.mapped().scan);
    ++scans_;
    for (auto& [series, link] : links_) link.history.forget_before({moment.epoch, moment.time - max_sweep_seconds});
    if (auto entry = entry_of(moment, std::move(first.mapped()))) return entry;
  }
}

FoundPose BagReader::pose_at(const Chain& chain, const Moment& moment) const {
  Footing worst = Footing::measured;
  const Pose3 pose = compose(chain, [&](const Series& series) {
    const auto link = links_.find(series);
    if (link == links_.end()) return survey_.links.at(series).last;
    const FoundPose found = link->second.history.at(moment);
    worst = std::max(worst, found.footing);
    return found.pose;
  });
  return {pose, worst};
}

Pose3 BagReader::mount_at(const ChosenLidar& lidar, const Moment& moment) const {
  return lidar.given ? lifted(*lidar.given) : pose_at(lidar.mount, moment).pose;
}

std::optional<LogEntry> BagReader::entry_of(const Moment& moment, Sweep sweep) {
  const ChosenLidar& lidar = choice_.lidars[sweep.scan.lidar];
  LidarState& state = lidars_.at(lidar.scans);
  const auto note = [&](Tally& tally, std::string_view cause) {
    tally.add(place_of(lidar.scans, moment.time), cause);
    return std::nullopt;
  };
  if (moment == state.last) return note(disordered_, "its stamp repeats an earlier scan's");
  if (moment < handed_out_) return note(disordered_, "it was recorded long after later scans");

  const Pose3 mount = mount_at(lidar, moment);
  if (const double tilt = tilt_degrees(mount); tilt > max_tilt) {
    return note(tilted_, fmt::format("the lidar is tilted {:.0f} degrees from level", tilt));
  }
  const FoundPose odometry = pose_at(choice_.odometry, moment);
  LogEntry entry{std::move(sweep.scan), projected(odometry.pose)};
  flatten(entry.scan, mount);

  if (odometry.footing == Footing::measured) {
    const double rate = survey_.lidars.at(lidar.scans).stamps.rate();
    if (std::abs(sweep.seconds) <= max_sweep_seconds && std::abs(sweep.seconds) * rate < 1.5) {
      entry.scan.sweep = motion_during(lidar, moment, sweep.seconds);
    } else {
      note(skewed_, fmt::format("by its time_increment one sweep would take {:.3g} s", sweep.seconds));
    }
    state.anchor = entry;
  } else if (state.anchor && look_alike(entry.scan, state.anchor->scan)) {
    entry.odom_from_base = state.anchor->odom_from_base;
  } else if (odometry.footing == Footing::none) {
    return note(unplaced_, "there is no odometry near its time");
  } else if (state.anchor) {
    note(resting_, "the odometry has stopped, though the scans change");
  }
  state.last = handed_out_ = moment;
  return entry;
}

Pose2 BagReader::motion_during(const ChosenLidar& lidar, const Moment& moment, double seconds) const {
  if (seconds == 0) return {};
  const Moment end{moment.epoch, moment.time + seconds};
  const Pose3 from = pose_at(choice_.odometry, moment).pose, to = pose_at(choice_.odometry, end).pose;
  if (is_leap(from, to, seconds)) return {};
  // A scan has one mount, so the mount's own motion counts as the base's.
  const Pose2 mount_motion = projected(mount_at(lidar, end)) * inverse(projected(mount_at(lidar, moment)));
  return inverse(projected(from)) * projected(to) * mount_motion;
}

}  // namespace myriad
