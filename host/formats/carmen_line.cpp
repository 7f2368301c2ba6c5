#include "formats/carmen_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <ostream>

#include "formats/text.hpp"
#include "myriad/formats/carmen.hpp"

namespace myriad::carmen {
namespace {

constexpr double pi = std::numbers::pi;
constexpr double max_coordinate = 1e8, max_time = 1e11;     // Well past any place on Earth, and any date.
constexpr double max_offset = 100, max_angle = 2.1 * pi;    // A full sweep may overlap itself a little.
constexpr std::size_t pose_fields = 6, trailer_fields = 3;  // Laser and robot; time, host and logger's time.

double number(std::string_view field) {
  if (const auto value = to_number(field)) return *value;
  throw BadLine(fmt::format("{} is not a number", excerpt(field)));
}

double bounded(std::string_view field, double limit, std::string_view meaning) {
  if (const double value = number(field); std::abs(value) <= limit) return value;
  throw BadLine(fmt::format("{} is not a plausible {}", excerpt(field), meaning));
}

/// Removes `count` fields from the front of `rest`, and returns them.
Fields take(Fields& rest, std::size_t count) {
  if (count > rest.size()) throw BadLine("the line is cut short");
  const Fields taken = rest.first(count);
  rest = rest.subspan(count);
  return taken;
}

/// Takes a count, and as many fields as it says.
Fields take_list(Fields& rest) {
  const std::string_view field = take(rest, 1)[0];
  const double count = number(field);
  if (count >= 0 && count <= rest.size() && count == std::floor(count)) return take(rest, count);
  throw BadLine(fmt::format("the count is {}, but {} fields follow", excerpt(field), rest.size()));
}

Pose2 take_pose(Fields& rest) {
  const Fields pose = take(rest, 3);
  const auto coordinate = [&](int i) { return bounded(pose[i], max_coordinate, "coordinate"); };
  return {coordinate(0), coordinate(1), coordinate(2)};
}

std::vector<float> take_ranges(Fields& rest) {
  const Fields fields = take_list(rest);
  if (fields.size() < 2) throw BadLine("the scan has fewer than two beams");
  std::vector<float> ranges(fields.size());
  std::transform(fields.begin(), fields.end(), ranges.begin(), number);
  return ranges;
}

/// Reads what ends both kinds of scan: two poses, `unused` more fields, and the trailer.
void read_ending(Fields rest, std::size_t unused, LogEntry& entry) {
  if (const std::size_t due = pose_fields + unused + trailer_fields; rest.size() != due) {
    throw BadLine(fmt::format("{} fields follow the readings, not {}", rest.size(), due));
  }
  const Pose2 odom_from_laser = take_pose(rest);
  entry.odom_from_base = take_pose(rest);
  entry.scan.base_from_laser = inverse(entry.odom_from_base) * odom_from_laser;
  entry.scan.time = bounded(rest[unused], max_time, "time");
  number(rest.back());  // Shows that the fields have not slipped.
}

double flaser_step_degrees(std::size_t beams) {
  if (beams == 180 || beams == 181) return 1;
  if (beams == 360 || beams == 361) return 0.5;
  if (beams == 400 || beams == 401) return 0.25;
  return 180.0 / (beams - 1);
}

LogEntry parse_flaser(Fields rest, float range) {
  LogEntry entry;
  Scan& scan = entry.scan;
  scan.ranges = take_ranges(rest);
  scan.angle_min = -pi / 2;
  scan.angle_increment = flaser_step_degrees(scan.ranges.size()) * pi / 180;
  scan.range_max = range;
  read_ending(rest, 0, entry);
  return entry;
}

LogEntry parse_robotlaser(Fields rest) {
  LogEntry entry;
  Scan& scan = entry.scan;
  const Fields laser = take(rest, 7);  // Type, start angle, field of view, step, range, accuracy, remission mode.
  scan.ranges = take_ranges(rest);
  scan.angle_min = bounded(laser[1], max_angle, "start angle in radians");
  scan.angle_increment = bounded(laser[3], max_angle / (scan.ranges.size() - 1), "angle between beams in radians");
  if (scan.angle_increment == 0) throw BadLine("the angle between beams is 0");
  const float declared_range = number(laser[4]);
  scan.range_max = declared_range > 0 ? declared_range : assumed_range;

  // Two speeds and two safety distances follow the poses. Later writers add the remissions and the turn axis.
  constexpr std::size_t oldest_ending = pose_fields + 4 + trailer_fields;
  const bool has_remissions = rest.size() != oldest_ending || to_number(rest[oldest_ending - 2]);
  if (has_remissions) take_list(rest);
  read_ending(rest, rest.size() == oldest_ending ? 4 : 5, entry);
  return entry;
}

void parse_param(Fields rest, Declared& declared) {
  Pose2& mount = declared.mount;
  const std::string name = lower_case(take(rest, 1)[0]);
  const auto offset = [&] { return bounded(take(rest, 1)[0], max_offset, "offset"); };
  if (name == "robot_frontlaser_offset") mount.x = offset();
  if (name == "robot_frontlaser_side_offset") mount.y = offset();
  if (name == "robot_frontlaser_angular_offset") mount.yaw = offset();
  if (name == "robot_front_laser_max") {
    if (const double range = number(take(rest, 1)[0]); range > 0)
      declared.range = std::min<double>(range, assumed_range);
  }
}

/// Whether a line that we have no use for is a message all the same, rather than junk or a fragment.
bool is_other_message(const std::string& tag, Fields rest) {
  if (tag == "odom") return rest.size() == 6 + trailer_fields;
  return tag == "sync" || (tag[0] >= 'a' && tag[0] <= 'z' && rest.size() >= trailer_fields && to_number(rest.back()) &&
                           to_number(rest.last(trailer_fields)[0]));
}

}  // namespace

std::optional<ScanLine> parse_line(Fields fields, Declared& declared) {
  const std::string tag = lower_case(fields[0]);
  const Fields rest = fields.subspan(1);
  if (tag == "flaser") return ScanLine{parse_flaser(rest, declared.range), false};
  if (tag == "robotlaser1") return ScanLine{parse_robotlaser(rest), true};
  if (tag == "param") {
    parse_param(rest, declared);
  } else if (!is_other_message(tag, rest)) {
    throw BadLine(fmt::format("{} does not start a whole CARMEN message", excerpt(fields[0])));
  }
  return std::nullopt;
}

}  // namespace myriad::carmen

namespace myriad {

void write_carmen(std::ostream& out, const LogEntry& entry) {
  const Scan& scan = entry.scan;
  const double field_of_view = scan.angle_increment * (scan.ranges.size() - 1.0);
  std::string line = fmt::format("ROBOTLASER1 0 {:.9f} {:.9f} {:.9f} {:.3f} 0.01 0 {}", scan.angle_min, field_of_view,
                                 scan.angle_increment, scan.range_max, scan.ranges.size());
  const auto end = std::back_inserter(line);
  for (const float range : scan.ranges)
    append_number(line += ' ', scan.is_return(range) ? range : scan.range_max, std::chars_format::fixed, 3);
  line += " 0";  // No remissions.
  for (const Pose2& pose : {entry.odom_from_base * scan.base_from_laser, entry.odom_from_base}) {
    fmt::format_to(end, " {:.6f} {:.6f} {:.6f}", pose.x, pose.y, pose.yaw);
  }
  out << line << fmt::format(" 0 0 0 0 0 {0} myriad {0}\n", stamp_text(scan.time));
}

}  // namespace myriad
