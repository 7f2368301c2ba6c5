#include "myriad/formats/joints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "formats/marker_names.hpp"
#include "formats/sheet.hpp"
#include "formats/text.hpp"

namespace myriad {
namespace {

constexpr std::string_view wanted = "a TRC file, or a CSV with the columns time, NAME_x, NAME_y and NAME_z";
constexpr std::size_t max_points = 50'000'000;

/// For +z up, Pose2Sim's (x, y, z) to (y, z, x). For +y up, no turn.
Eigen::Matrix3d trc_from_world(const Eigen::Vector3d& up) {
  int index = 0;
  up.cwiseAbs().maxCoeff(&index);
  const Eigen::Vector3d x = Eigen::Vector3d::Unit((index + 2) % 3);
  Eigen::Matrix3d rotation;
  rotation << x.transpose(), up.transpose(), x.cross(up).transpose();
  return rotation;
}

struct MarkerColumns {
  std::string name;
  std::array<std::size_t, 3> columns;
};

/// What a header says of the rows below it.
struct Header {
  std::size_t time_column;
  std::vector<MarkerColumns> markers{};
  Eigen::Matrix3d world_from_file = Eigen::Matrix3d::Identity();
  bool is_trc = false;
  std::size_t columns = 0;
};

/// Starts on the row of keys, and ends on the row of X1, Y1, Z1.
Header read_trc_header(Sheet& sheet, std::size_t unit_column, const Eigen::Vector3d& up) {
  sheet.next();
  const std::map<std::string, double> units{{"m", 1}, {"cm", 0.01}, {"mm", 0.001}};
  const auto unit = units.find(lower_case(sheet.text(unit_column)));
  if (unit == units.end())
    throw InputError(sheet.place(), fmt::format("Units is {}; give m, cm or mm", excerpt(sheet.text(unit_column))));

  if (!sheet.next() || sheet.find("time") != 1)
    throw InputError(sheet.place(), "is not the row of Frame#, Time and the markers' names; restore it");
  Header header{1, {}, unit->second * trc_from_world(up).transpose(), true};
  for (std::size_t column = 2; column < sheet.size(); ++column) {
    const std::size_t x = 2 + 3 * header.markers.size();
    if (sheet.text(column).empty()) continue;
    if (column > x)
      throw InputError(sheet.place(), fmt::format("the marker in column {} has no name; give it one", x + 1));
    header.markers.push_back({std::string(sheet.text(column)), {x, x + 1, x + 2}});
  }
  if (!sheet.next() || !(sheet.find("x1") || sheet.find("x")))
    throw InputError(sheet.place(), "is not the row of X1, Y1, Z1; restore it");
  return header;
}

Header read_csv_header(const Sheet& sheet, std::size_t time_column) {
  std::map<std::string, std::size_t> columns;
  for (std::size_t column = 0; column < sheet.size(); ++column) {
    const std::string title = lower_case(sheet.text(column));
    if (!columns.emplace(title, column).second && !title.empty()) {
      throw InputError(sheet.place(), fmt::format("two columns are titled {}; remove one", excerpt(title)));
    }
  }
  Header header{.time_column = time_column, .columns = sheet.size()};
  for (std::size_t column = 0; column < sheet.size(); ++column) {
    const std::string title = lower_case(sheet.text(column));
    if (title.size() < 3 || !(title.ends_with("_x") || title.ends_with(" x") || title.ends_with(".x"))) continue;
    const auto column_of = [&](char axis) {
      const std::string other = title.substr(0, title.size() - 1) + axis;
      if (!columns.contains(other))
        throw InputError(sheet.place(), fmt::format("has {} but no {}; add it", excerpt(title), excerpt(other)));
      return columns.at(other);
    };
    header.markers.push_back(
        {std::string(sheet.text(column).substr(0, title.size() - 2)), {column, column_of('y'), column_of('z')}});
  }
  return header;
}

/// Passes over title lines.
Header read_header(Sheet& sheet, const Eigen::Vector3d& up) {
  for (int row = 0; row < 100 && sheet.next(); ++row) {
    if (const auto unit = sheet.find("units"); unit && sheet.find("datarate")) {
      sheet.keep_separator();
      return read_trc_header(sheet, *unit, up);
    }
    if (const auto time = sheet.find("time")) {
      Header header = read_csv_header(sheet, *time);
      if (header.markers.empty()) continue;
      sheet.keep_separator();
      return header;
    }
  }
  throw InputError(
      {sheet.place().file},
      fmt::format("has no header with tabs, commas or semicolons that names a time and joints; give {}", wanted));
}

/// Where two markers stand for one joint, the first takes its name.
std::vector<std::string> names_of(const Header& header) {
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const MarkerColumns& marker : header.markers) {
    const std::string name = joint_name_of(marker.name);
    names.push_back(taken.insert(name).second ? name : marker.name);
  }
  return names;
}

/// A row of a CSV with another count of cells has been cut, or split at decimal commas.
void check_cell_count(const Sheet& sheet, const Header& header) {
  if (header.is_trc) return;  // Its writers leave out the tabs of a gap at the row's end.
  if (!sheet.text(header.columns).empty()) {
    throw InputError(sheet.place(), "has more cells than the header; write decimals with a point");
  }
  if (sheet.size() <= header.markers.back().columns[2]) {
    throw InputError(sheet.place(), "has fewer cells than the header; complete the row or remove it");
  }
}

std::vector<Eigen::Vector3d> read_points(const Sheet& sheet, const Header& header) {
  std::vector<Eigen::Vector3d> points;
  points.reserve(header.markers.size());
  for (const auto& [name, columns] : header.markers) {
    const Eigen::Vector3d point(sheet.number(columns[0]), sheet.number(columns[1]), sheet.number(columns[2]));
    // Some capture systems fill a TRC's gaps with zeros.
    const bool missing = point.hasNaN() || (header.is_trc && point.isZero(0));
    points.push_back(missing ? Eigen::Vector3d::Constant(std::nan(""))
                             : Eigen::Vector3d(header.world_from_file * point));
  }
  return points;
}

void write_csv_heading(std::ostream& out, std::span<const std::string> names) {
  out << "frame,time,status";
  for (const std::string& name : names) {
    for (const char* axis : {"_x", "_y", "_z"}) out << ',' << csv_cell(name + axis);
  }
  out << '\n';
}

void write_csv_row(std::ostream& out, double time, double fps, Status status, std::span<const Eigen::Vector3d> points) {
  out << fmt::format("{},{:.6f},{}", std::llround(time * fps), time, to_string(status));
  for (const Eigen::Vector3d& point : points)
    out << fmt::format(",{:.5f},{:.5f},{:.5f}", point.x(), point.y(), point.z());
  out << '\n';
}

}  // namespace

JointTable read_joints(const std::filesystem::path& file, const Eigen::Vector3d& up) {
  Sheet sheet(file, wanted);
  const Header header = read_header(sheet, up);
  JointTable table{names_of(header), {}, {}};
  double start = 0;
  while (sheet.next()) {
    check_cell_count(sheet, header);
    const double time = sheet.number(header.time_column);
    if (table.times.empty()) start = time;
    if (std::isnan(time) || (!table.times.empty() && time - start <= table.times.back())) {
      throw InputError(sheet.place(), fmt::format("the time is {}; give seconds that rise from row to row",
                                                  excerpt(sheet.text(header.time_column))));
    }
    if ((table.frames.size() + 1) * (table.names.size() + 1) > max_points) {
      throw InputError(sheet.place(),
                       fmt::format("is past the limit of {} points; keep fewer markers or rows", max_points));
    }
    table.times.push_back(time - start);
    table.frames.push_back(read_points(sheet, header));
  }
  if (table.frames.empty()) throw InputError({file}, fmt::format("has no rows below its header; give {}", wanted));
  return table;
}

void write_joints_csv(std::ostream& out, const Animation& animation, std::span<const double> times,
                      std::span<const Status> statuses, double fps) {
  std::vector<std::string> names;
  std::ranges::transform(animation.bones, std::back_inserter(names), &Bone::name);
  write_csv_heading(out, names);
  for (std::size_t i = 0; i < animation.frames.size(); ++i) {
    std::vector<Eigen::Vector3d> points;
    for (const Eigen::Isometry3d& joint : animation.place(animation.frames[i]))
      points.emplace_back(joint.translation());
    write_csv_row(out, times[i], fps, statuses[i], points);
  }
}

void write_joints_csv(std::ostream& out, const JointTable& table, double fps) {
  write_csv_heading(out, table.names);
  for (std::size_t i = 0; i < table.frames.size(); ++i) {
    write_csv_row(out, table.times[i], fps, Status::tracking, table.frames[i]);
  }
}

void write_trc(std::ostream& out, const Animation& animation, std::span<const double> times, double fps,
               const Eigen::Vector3d& up) {
  const auto frame_number = [&](std::size_t i) { return std::llround(times[i] * fps) + 1; };
  out << "PathFileType\t4\t(X/Y/Z)\tjoints.trc\n"
         "DataRate\tCameraRate\tNumFrames\tNumMarkers\tUnits\tOrigDataRate\tOrigDataStartFrame\tOrigNumFrames\n"
      << fmt::format("{0:.9g}\t{0:.9g}\t{1}\t{2}\tm\t{0:.9g}\t{3}\t{1}\n", fps, animation.frames.size(),
                     animation.bones.size(), times.empty() ? 1 : frame_number(0))
      << "Frame#\tTime";
  for (const Bone& bone : animation.bones) out << '\t' << marker_name_of(bone.name) << "\t\t";
  out << "\n\t";
  for (std::size_t i = 1; i <= animation.bones.size(); ++i) out << fmt::format("\tX{0}\tY{0}\tZ{0}", i);
  out << "\n\n";

  const Eigen::Matrix3d rotation = trc_from_world(up);
  for (std::size_t i = 0; i < animation.frames.size(); ++i) {
    out << fmt::format("{}\t{:.6f}", frame_number(i), times[i]);
    for (const Eigen::Isometry3d& joint : animation.place(animation.frames[i])) {
      const Eigen::Vector3d point = rotation * joint.translation();
      out << fmt::format("\t{:.5f}\t{:.5f}\t{:.5f}", point.x(), point.y(), point.z());
    }
    out << '\n';
  }
}

}  // namespace myriad
