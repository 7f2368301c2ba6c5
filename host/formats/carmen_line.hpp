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

inline constexpr float assumed_range = 80;  ///< CARMEN's own, for lines that declare none.

/// What the PARAM lines say of the front laser.
struct Declared {
  Pose2 mount;
  float range = assumed_range;
};

/// The scan on this line, or nothing for any other message. A PARAM line updates `declared`. Throws BadLine.
std::optional<ScanLine> parse_line(Fields fields, Declared& declared);

}  // namespace myriad::carmen
