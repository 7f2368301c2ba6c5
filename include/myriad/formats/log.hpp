#pragma once
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "myriad/scan.hpp"

namespace myriad {

/// What to take from a ROS bag. The names are the JSON keys in the group "bag". What is left empty is found by itself.
struct BagSettings {
  std::string scan_topics{};  ///< One or several, separated by commas.
  std::string odom_topic{};
  std::string odom_frame{};
  std::string base_frame{};
  std::optional<Pose2> mount{};  ///< Of a scan's frame that tf does not place on the base.
};

/// Streams the scans of a CARMEN log or of a ROS bag, each with its mount and its odometry, in constant memory.
/// Bad records are skipped and counted; docs/formats.md and docs/bags.md have the rules.
class LogReader {
 public:
  /// Throws InputError unless there is at least one scan with odometry.
  explicit LogReader(const std::filesystem::path& path, const BagSettings& settings = {});
  LogReader(LogReader&&) noexcept;
  LogReader& operator=(LogReader&&) noexcept;
  ~LogReader();

  /// The next scan, or nothing at the end of the log.
  std::optional<LogEntry> next();

  /// Seconds from the first scan to the last one handed out. It runs on where the log's clock is set back.
  double elapsed() const;

  /// The share read so far, from 0 to 1.
  double progress() const;

  /// How many records were left out so far.
  std::size_t skipped() const;

  /// A few lines on what was left out or replaced so far: the count, the first place and the cause.
  std::vector<std::string> warnings() const;

  /// One line on which scans, mounts and odometry are taken.
  std::string choice() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace myriad
