#pragma once
#include <cstddef>
#include <filesystem>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "myriad/scan.hpp"

namespace myriad {

/// Streams the front laser's scans from a CARMEN log, plain or compressed, in file order and constant memory.
/// Bad records are skipped and counted; docs/formats.md has the rules.
class CarmenReader {
 public:
  /// Throws InputError unless the file holds at least one scan.
  explicit CarmenReader(const std::filesystem::path& file);
  CarmenReader(CarmenReader&&) noexcept;
  CarmenReader& operator=(CarmenReader&&) noexcept;
  ~CarmenReader();

  /// The next scan with its odometry, or nothing at the end of the log.
  std::optional<LogEntry> next();

  /// The share of the file's bytes read so far, from 0 to 1.
  double progress() const;

  /// How many bad records were left out so far.
  std::size_t skipped() const;

  /// A few lines on what was left out or replaced so far: the count, the first place and the cause.
  std::vector<std::string> warnings() const;

 private:
  class Stream;
  std::unique_ptr<Stream> stream_;
};

/// Writes one ROBOTLASER1 line.
void write_carmen(std::ostream& out, const LogEntry& entry);

}  // namespace myriad
