#pragma once
#include <optional>
#include <stdexcept>

#include "formats/line_reader.hpp"
#include "myriad/scan.hpp"

namespace myriad::carmen {

/// A line that cannot be used. The message gives the cause.
struct BadLine : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A scan as its own line gives it: with the declared range, and the mount that its two poses imply.
struct ScanLine {
  LogEntry entry;
  bool has_angles = false;  ///< ROBOTLASER1 states its bearings; those of FLASER are a convention.
};

/// The scan on this line, or nothing for any other message. A PARAM line on the front laser's mount updates
/// `declared_mount`. Throws BadLine.
std::optional<ScanLine> parse_line(Fields fields, Pose2& declared_mount);

}  // namespace myriad::carmen
