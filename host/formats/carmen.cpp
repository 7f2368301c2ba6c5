#include "myriad/formats/carmen.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "formats/carmen_line.hpp"
#include "formats/line_reader.hpp"
#include "formats/range_ceiling.hpp"
#include "formats/tally.hpp"

namespace myriad {
namespace {

constexpr std::size_t scans_ahead = 250;      // Enough to know the mount and the range before the first is handed out.
constexpr std::size_t twin_distance = 16;     // How many scans apart one sweep may be logged under two tags.
constexpr std::size_t hopeless_lines = 1000;  // So many bad lines before any scan: not a log, so do not read it all.
constexpr double max_mount_distance = 5;      // In metres.

struct Record : carmen::ScanLine {
  std::size_t line = 0;
  double progress = 0;

  StampedPose odometry() const { return {entry.scan.time, entry.odom_from_base}; }
  const Pose2& mount() const { return entry.scan.base_from_laser; }
};

/// The larger of the shift in metres and the turn in radians.
double gap(const Pose2& a, const Pose2& b) { return std::max(distance(a, b), std::abs(wrapped(a.yaw - b.yaw))); }

bool same_mount(const Pose2& a, const Pose2& b) { return gap(a, b) < 0.02; }

/// How far apart two records are, where 1 is as much as five seconds, or as a burst of real odometry could cover.
double separation(const StampedPose& a, const StampedPose& b) {
  const double seconds = std::abs(a.time - b.time);
  return std::max(seconds / 5, gap(a.pose, b.pose) / (1 + 2 * seconds));
}

/// Whether two lines are one sweep under two tags.
bool are_twins(const Record& a, const Record& b) {
  if (a.has_angles == b.has_angles) return false;
  return std::abs(a.entry.scan.time - b.entry.scan.time) < 1e-3 ||
         (a.entry.scan.ranges == b.entry.scan.ranges && gap(a.entry.odom_from_base, b.entry.odom_from_base) < 1e-3);
}

}  // namespace

/// Reads some way ahead of the caller, so that each scan is judged with those around it.
class CarmenReader::Stream {
 public:
  explicit Stream(const std::filesystem::path& file) : lines_(file, "a CARMEN log") {
    read_ahead();
    if (ahead_.empty()) refuse();
    choose_mount();
  }

  std::optional<LogEntry> next() {
    for (; !ahead_.empty(); read_ahead()) {
      Record record = std::move(ahead_.front());
      ahead_.pop_front();
      if (is_spike(record.odometry())) {
        spikes_.add(place_of(record), "the odometry or the time leaps away from the scans around it");
        continue;
      }
      if (!same_mount(record.mount(), mount_)) {
        stray_mounts_.add(place_of(record), "the laser's pose and the robot's imply another");
      }
      if (behind_.size() == 2) behind_.pop_front();
      behind_.push_back(record.odometry());
      progress_ = record.progress;

      Scan& scan = record.entry.scan;
      scan.base_from_laser = mount_;
      scan.range_max = ceiling_.range_max(scan.range_max);
      read_ahead();
      return std::move(record.entry);
    }
    return std::nullopt;
  }

  double progress() const { return ahead_.empty() ? 1 : progress_; }

  std::size_t skipped() const { return bad_lines_.count + spikes_.count + (lines_.damage().empty() ? 0 : 1); }

  std::vector<std::string> warnings() const {
    std::vector<std::string> warnings;
    bad_lines_.report(warnings, "skipped", "bad line");
    spikes_.report(warnings, "skipped", "scan");
    stray_mounts_.report(warnings, fmt::format("took the mount {} for", mount_text()), "scan");
    if (!lines_.damage().empty()) {
      warnings.push_back(fmt::format("skipped all from {}: {}", lines_.place().text(), lines_.damage()));
    }
    return warnings;
  }

 private:
  std::string place_of(const Record& record) const { return Place{lines_.place().file, record.line}.text(); }

  std::string mount_text() const { return fmt::format("({:.3f}, {:.3f}, {:.3f})", mount_.x, mount_.y, mount_.yaw); }

  void read_ahead() {
    const auto hopeless = [&] { return ahead_.empty() && bad_lines_.count >= hopeless_lines; };
    while (ahead_.size() < scans_ahead && !hopeless() && lines_.next()) {
      try {
        if (auto scan = carmen::parse_line(lines_.fields(), declared_)) {
          queue({std::move(*scan), lines_.place().line, lines_.progress()});
        }
      } catch (const carmen::BadLine& bad) {
        bad_lines_.add(lines_.place().text(), bad.what());
      }
    }
  }

  void queue(Record record) {
    const auto recent = ahead_.end() - std::min(ahead_.size(), twin_distance);
    const auto twin = std::find_if(recent, ahead_.end(), [&](const Record& other) { return are_twins(record, other); });
    if (twin == ahead_.end()) {
      ceiling_.observe(record.entry.scan);
      ahead_.push_back(std::move(record));
    } else if (record.has_angles) {
      twin->entry = std::move(record.entry);
      twin->has_angles = true;
    }
  }

  /// A spike is much farther from its two nearest records than they are from each other. A lasting jump is not.
  bool is_spike(const StampedPose& odometry) const {
    std::vector<StampedPose> near;
    for (std::size_t i = 0; i < 2; ++i) {
      if (i < behind_.size()) near.push_back(behind_.rbegin()[i]);
      if (i < ahead_.size()) near.push_back(ahead_[i].odometry());
    }
    if (near.size() < 2) return false;
    return std::min(separation(odometry, near[0]), separation(odometry, near[1])) >
           1 + 2 * separation(near[0], near[1]);
  }

  /// A mount is rigid, so most lines must agree on it. Where a mapper corrected one of the two poses they do not,
  /// and where a writer gave one pose twice they say nothing. The PARAM lines then stand in.
  void choose_mount() {
    const auto agreed = std::find_if(ahead_.begin(), ahead_.end(), [&](const Record& record) {
      const std::size_t votes = std::count_if(
          ahead_.begin(), ahead_.end(), [&](const Record& other) { return same_mount(record.mount(), other.mount()); });
      return 2 * votes > ahead_.size() && distance(record.mount(), {}) < max_mount_distance;
    });
    const bool lines_tell = agreed != ahead_.end() && gap(agreed->mount(), {}) > 1e-5;
    mount_ = lines_tell ? agreed->mount() : declared_.mount;
  }

  [[noreturn]] void refuse() const {
    const std::string cause = !lines_.damage().empty() ? lines_.damage() : bad_lines_.first;
    throw InputError({lines_.place().file},
                     fmt::format("holds no usable scan; give a CARMEN log, which is text with FLASER or ROBOTLASER1 "
                                 "lines{}{}",
                                 cause.empty() ? "" : ". First fault: ", cause));
  }

  LineReader lines_;
  std::deque<Record> ahead_;
  std::deque<StampedPose> behind_;  ///< The odometry of the last two scans handed out.
  RangeCeiling ceiling_;
  carmen::Declared declared_;
  Pose2 mount_;
  Tally bad_lines_, spikes_, stray_mounts_;
  double progress_ = 0;
};

CarmenReader::CarmenReader(const std::filesystem::path& file) : stream_(std::make_unique<Stream>(file)) {}
CarmenReader::CarmenReader(CarmenReader&&) noexcept = default;
CarmenReader& CarmenReader::operator=(CarmenReader&&) noexcept = default;
CarmenReader::~CarmenReader() = default;

std::optional<LogEntry> CarmenReader::next() { return stream_->next(); }
double CarmenReader::progress() const { return stream_->progress(); }
std::size_t CarmenReader::skipped() const { return stream_->skipped(); }
std::vector<std::string> CarmenReader::warnings() const { return stream_->warnings(); }

}  // namespace myriad
