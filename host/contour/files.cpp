#include "contour/files.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "formats/sheet.hpp"
#include "formats/text.hpp"

namespace myriad::contour {
namespace {

/// Passes over title lines.
bool find_header(Sheet& sheet, const char* title, const char* other_title) {
  for (int row = 0; row < 100 && sheet.next(); ++row) {
    if (!sheet.find(title) || !sheet.find(other_title)) continue;
    sheet.keep_separator();
    return true;
  }
  return false;
}

double number_at(const Sheet& sheet, std::size_t column) {
  const double number = sheet.number(column);
  if (std::isnan(number))
    throw InputError(sheet.place(), fmt::format("column {} has no number; give one, or remove the row", column + 1));
  return number;
}

void check_width(const Sheet& sheet, std::size_t columns) {
  if (sheet.text(columns).empty()) return;
  throw InputError(sheet.place(), fmt::format("has over {} cells; title the columns, two of them x and y, and write "
                                              "decimals with a point",
                                              columns));
}

}  // namespace

Outline read_outline(const std::filesystem::path& file) {
  const Sheet unread(file, "a CSV of x,y pixels");
  Sheet sheet = unread;
  const bool is_titled = find_header(sheet, "x", "y");
  const std::size_t x = is_titled ? *sheet.find("x") : 0, y = is_titled ? *sheet.find("y") : 1;
  const std::size_t columns = is_titled ? sheet.size() : 2;
  if (!is_titled) sheet = unread;
  Outline outline;
  while (sheet.next()) {
    const bool starts_as_number = sheet.text(0).find_first_of("+-.0123456789") == 0;
    if (!is_titled && outline.empty() && !starts_as_number && !to_number(sheet.text(1))) continue;
    check_width(sheet, columns);
    const double across = number_at(sheet, x);
    outline.emplace_back(across, number_at(sheet, y));
  }
  return outline;
}

void write_track(std::ostream& out, std::span<const ContourEstimate> track, int first_frame, double fps) {
  out << fmt::format("frame,time,{},status,fit,ess\n", fmt::join(field_names, ","));
  for (int frame = first_frame; const ContourEstimate& row : track) {
    out << fmt::format("{},{:.4f},{:.4f},{},{:.3f},{:.0f}\n", frame, frame / fps,
                       fmt::join(bytes_as<std::array<float, shape_size>>(row.shape), ","), to_string(row.status),
                       row.fit, row.ess);
    ++frame;
  }
}

std::vector<ContourEstimate> read_track(const std::filesystem::path& file) {
  constexpr std::string_view wanted = "the estimates.csv of an earlier `myriad contour`";
  Sheet sheet(file, wanted);
  if (!find_header(sheet, "status", "frame") ||
      !std::ranges::all_of(field_names, [&](const char* name) { return sheet.find(name).has_value(); })) {
    throw InputError({file}, fmt::format("lacks one of the columns frame, status, {}; give {}",
                                         fmt::join(field_names, ", "), wanted));
  }
  const std::size_t status = *sheet.find("status"), frame = *sheet.find("frame"), width = sheet.size();
  std::array<std::size_t, shape_size> columns{};
  for (int k = 0; k < shape_size; ++k) columns[k] = *sheet.find(field_names[k]);

  std::vector<ContourEstimate> track;
  for (double last = 0; sheet.next(); last = number_at(sheet, frame)) {
    check_width(sheet, width);
    if (!track.empty() && number_at(sheet, frame) != last + 1) track.push_back({{}, Status::lost, 0, 0});  // Cut rows.
    std::array<float, shape_size> fields{};
    for (int k = 0; k < shape_size; ++k) fields[k] = number_at(sheet, columns[k]);
    const bool is_tracking = lower_case(sheet.text(status)) == to_string(Status::tracking);
    track.push_back({bytes_as<ShapeVector<float>>(fields), is_tracking ? Status::tracking : Status::lost, 0, 0});
  }
  return track;
}

}  // namespace myriad::contour
