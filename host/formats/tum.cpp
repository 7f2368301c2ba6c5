#include "myriad/formats/tum.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ostream>

#include "formats/line_reader.hpp"
#include "formats/text.hpp"

namespace myriad {
namespace {

constexpr std::size_t columns = 8;
constexpr std::string_view remedy = "write each pose as 'time x y z qx qy qz qw', with a point as the decimal mark";

bool is_heading(Fields fields) {
  const std::size_t numbers = std::count_if(fields.begin(), fields.end(), to_number<double>);
  return 2 * numbers <= fields.size();
}

/// Rows with w first look just as valid, so a heading is the only chance to notice them.
void check_heading(Fields fields, const Place& place) {
  if (fields.size() == columns && lower_case(fields[4]).ends_with('w') && lower_case(fields[7]).ends_with('z')) {
    throw InputError(place, fmt::format("column 5 is headed {}; {}", excerpt(fields[4]), remedy));
  }
}

StampedPose parse_row(Fields fields, const Place& place) {
  if (fields.size() != columns) {
    throw InputError(place, fmt::format("has {} fields, not {}; {}", fields.size(), columns, remedy));
  }
  std::array<double, columns> row{};
  std::transform(fields.begin(), fields.end(), row.begin(), [&](std::string_view field) {
    const auto number = to_number(field);
    if (number && std::isfinite(*number)) return *number;
    throw InputError(place, fmt::format("{} is not a finite number; {}", excerpt(field), remedy));
  });
  const auto [time, x, y, z, qx, qy, qz, qw] = row;
  if (const double length = std::sqrt(qx * qx + qy * qy + qz * qz + qw * qw); std::abs(length - 1) > 0.1) {
    throw InputError(place, fmt::format("the quaternion has length {:.3g}, not 1; {}", length, remedy));
  }
  return {time, {x, y, std::atan2(2 * (qw * qz + qx * qy), qw * qw + qx * qx - qy * qy - qz * qz)}};
}

}  // namespace

std::vector<StampedPose> read_tum(const std::filesystem::path& file) {
  LineReader lines(file, "a TUM trajectory");
  std::vector<StampedPose> poses;
  while (lines.next()) {
    if (poses.empty() && is_heading(lines.fields())) {
      check_heading(lines.fields(), lines.place());
    } else {
      poses.push_back(parse_row(lines.fields(), lines.place()));
    }
  }
  if (!lines.damage().empty()) throw InputError(lines.place(), lines.damage() + "; copy it again");
  if (poses.empty()) throw InputError({file}, fmt::format("holds no poses; {}", remedy));
  return poses;
}

void write_tum(std::ostream& out, const StampedPose& stamped) {
  const Pose2& pose = stamped.pose;
  out << fmt::format("{} {:.6f} {:.6f} 0 0 0 {:.9f} {:.9f}\n", stamp_text(stamped.time), pose.x, pose.y,
                     std::sin(pose.yaw / 2), std::cos(pose.yaw / 2));
}

}  // namespace myriad
