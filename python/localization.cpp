#include <fmt/core.h>

#include "arrays.hpp"
#include "bindings.hpp"
#include "myriad/formats/ros_map.hpp"
#include "myriad/formats/tum.hpp"
#include "myriad/localizer.hpp"
#include "options/log_window.hpp"
#include "particles.hpp"
#include "settings.hpp"
#include "threads.hpp"

namespace myriad::python {
namespace {

using MapRecord = Typed<"myriad.data.Map">;
using ScanRecord = Typed<"myriad.data.Scan">;
using TrajectoryRecord = Typed<"myriad.data.Trajectory">;

Pose2 read_pose(nb::handle value, std::string_view name) {
  const std::vector<double> numbers = read_array<double>(value, name, {{3}}).values;
  return {numbers[0], numbers[1], numbers[2]};
}

int read_integer(nb::handle value, std::string_view name, int least, int most) {
  const auto number = read_number<std::int64_t>(value, name);
  if (number >= least && number <= most) return static_cast<int>(number);
  throw InputError(fmt::format("{} is {}; give {} to {}", name, number, least, most));
}

OccupancyGrid read_grid(nb::handle map) {
  expect_record(map, "map", "Map");
  const auto [cells, shape] = read_array<std::uint8_t>(map.attr("cells"), "map.cells", {{any_size, any_size}});
  if (std::max(shape[0], shape[1]) > OccupancyGrid::max_side || cells.size() > OccupancyGrid::max_cells) {
    throw InputError(fmt::format("map.cells has shape ({}, {}); give at most {} a side and {} in all", shape[0],
                                 shape[1], OccupancyGrid::max_side, OccupancyGrid::max_cells));
  }
  OccupancyGrid grid{static_cast<int>(shape[1]), static_cast<int>(shape[0]),
                     read_number<double>(map.attr("resolution"), "map.resolution"),
                     read_pose(map.attr("map_from_grid"), "map.map_from_grid"), std::vector<Cell>(cells.size())};
  std::ranges::transform(cells, grid.cells.begin(), [](std::uint8_t cell) {
    if (Cell{cell} <= Cell::unknown) return Cell{cell};
    throw InputError(fmt::format("map.cells holds {}; give 0 for free, 1 for occupied and 2 for unknown", cell));
  });
  return grid;
}

Scan read_scan(nb::handle scan) {
  expect_record(scan, "scan", "Scan");
  return {.time = read_number<double>(scan.attr("time"), "scan.time"),
          .base_from_laser = read_pose(scan.attr("base_from_laser"), "scan.base_from_laser"),
          .angle_min = read_number<double>(scan.attr("angle_min"), "scan.angle_min"),
          .angle_increment = read_number<double>(scan.attr("angle_increment"), "scan.angle_increment"),
          .range_min = read_number<float>(scan.attr("range_min"), "scan.range_min"),
          .range_max = read_number<float>(scan.attr("range_max"), "scan.range_max"),
          .ranges = read_array<float>(scan.attr("ranges"), "scan.ranges", {{any_size}}).values,
          .sweep = read_pose(scan.attr("sweep"), "scan.sweep"),
          .lidar = read_integer(scan.attr("lidar"), "scan.lidar", INT32_MIN, INT32_MAX)};
}

NumpyArray<double> to_python(const Pose2& pose) { return to_numpy(std::array{pose.x, pose.y, pose.yaw}.data(), {3}); }

NumpyArray<double> to_python(const std::vector<Pose2>& poses) {
  std::vector<double> numbers;
  for (const Pose2& pose : poses) numbers.insert(numbers.end(), {pose.x, pose.y, pose.yaw});
  return to_numpy(numbers.data(), {poses.size(), 3});
}

TrajectoryRecord to_python(const std::vector<StampedPose>& trajectory) {
  std::vector<double> times;
  std::vector<Pose2> poses;
  for (const StampedPose& stamped : trajectory) {
    times.push_back(stamped.time);
    poses.push_back(stamped.pose);
  }
  return data_class("Trajectory")("times"_a = to_numpy(times.data(), {times.size()}), "poses"_a = to_python(poses));
}

MapRecord to_python(const RosMap& map) {
  const OccupancyGrid& grid = map.grid;
  const Shape shape{static_cast<std::size_t>(grid.height), static_cast<std::size_t>(grid.width)};
  return data_class("Map")("cells"_a = to_numpy(reinterpret_cast<const std::uint8_t*>(grid.cells.data()), shape),
                           "resolution"_a = grid.resolution, "map_from_grid"_a = to_python(grid.map_from_grid),
                           "warnings"_a = to_texts(map.warnings));
}

ScanRecord to_python(const Scan& scan) {
  return data_class("Scan")("time"_a = scan.time, "ranges"_a = to_numpy(scan.ranges.data(), {scan.ranges.size()}),
                            "angle_min"_a = scan.angle_min, "angle_increment"_a = scan.angle_increment,
                            "range_min"_a = scan.range_min, "range_max"_a = scan.range_max,
                            "base_from_laser"_a = to_python(scan.base_from_laser), "sweep"_a = to_python(scan.sweep),
                            "lidar"_a = scan.lidar);
}

Typed<"myriad.data.PoseEstimate"> to_python(const PoseEstimate& estimate) {
  nb::list rivals;
  for (const RivalPose& rival : estimate.rivals)
    rivals.append(data_class("RivalPose")(to_python(rival.map_from_base), rival.weight));
  // In the class's order, as keywords would take a microsecond more.
  return data_class("PoseEstimate")(to_python(estimate.map_from_base), to_numpy(estimate.covariance.data(), {3, 3}),
                                    to_string(estimate.status), estimate.particles, estimate.ess, estimate.updated,
                                    estimate.odometry_jumped, estimate.fit, estimate.through_walls, estimate.searching,
                                    estimate.relocated, rivals);
}

void bind_readers(nb::module_& module) {
  module.def(
      "read_ros_map",
      [](const PathLike& path) {
        const auto file = read_path(path, "path");
        return to_python(without_gil([&] { return read_ros_map(file); }));
      },
      "path"_a, "Reads a map_server map: a YAML file and the image that it names.");
  module.def(
      "read_tum",
      [](const PathLike& path) {
        const auto file = read_path(path, "path");
        return to_python(without_gil([&] { return read_tum(file); }));
      },
      "path"_a, "Reads rows of `time x y z qx qy qz qw` as poses in the plane.");

  using Reader = Guarded<LogWindow>;
  using Entry = Typed<"tuple[myriad.data.Scan, numpy.typing.NDArray[numpy.float64]]">;
  nb::class_<Reader>(module, "LogReader", "Streams a ROS bag or a CARMEN log as pairs of a scan and `odom_from_base`.")
      .def(
          "__init__",
          [](Reader* self, const PathLike& path, const SettingsLike& settings) {
            auto options = read_settings<LocalizeOptions>(settings);
            options.log = read_path(path, "path");
            LogWindow log = without_gil([&] { return LogWindow(options); });
            new (self) Reader(std::move(log));
          },
          "path"_a, "settings"_a = nb::none(), "Of the settings of `myriad localize`, it uses bag, start and duration.")
      .def("__iter__", [](const nb::handle_t<Reader>& self) { return self; })
      .def("__next__",
           [](Reader& self) {
             const auto entry = self.use([](LogWindow& log) { return log.next(); });
             if (!entry) throw nb::stop_iteration();
             return Entry(nb::make_tuple(to_python(entry->scan), to_python(entry->odom_from_base)));
           })
      .def_prop_ro(
          "choice", [](Reader& self) { return to_str(self.use([](LogWindow& log) { return log.reader().choice(); })); },
          "Which scans, mounts and odometry are taken.")
      .def_prop_ro(
          "progress", [](Reader& self) { return self.use([](LogWindow& log) { return log.progress(); }); },
          "The share read so far.")
      .def_prop_ro(
          "skipped", [](Reader& self) { return self.use([](LogWindow& log) { return log.reader().skipped(); }); },
          "How many bad records were left out so far.")
      .def_prop_ro(
          "warnings",
          [](Reader& self) { return to_texts(self.use([](LogWindow& log) { return log.reader().warnings(); })); },
          "What was left out or replaced so far.");
}

}  // namespace

void bind_localization(nb::module_& module) {
  bind_readers(module);

  using Self = Guarded<Localizer>;
  nb::class_<Self>(module, "Localizer", "Finds and follows a robot on a map, from its lidar and its odometry.")
      .def(
          "__init__",
          [](Self* self, const MapRecord& map, const SettingsLike& settings) {
            const OccupancyGrid grid = read_grid(map);
            const auto options = read_settings<LocalizeOptions>(settings);
            Localizer localizer = without_gil([&] { return Localizer(grid, options.localizer); });
            new (self) Self(std::move(localizer));
          },
          "map"_a, "settings"_a = nb::none(),
          "Takes the settings of `myriad localize`. Without initial_pose, it searches the whole map.")
      .def(
          "update",
          [](Self& self, const ScanRecord& scan, const ArrayLike& odom_from_base) {
            const LogEntry entry{read_scan(scan), read_pose(odom_from_base, "odom_from_base")};
            return to_python(self.use([&](Localizer& it) { return it.update(entry.scan, entry.odom_from_base); }));
          },
          "scan"_a, "odom_from_base"_a, "Takes the next scan, and the odometry's x, y and yaw at its time.")
      .def(
          "smoothed",
          [](Self& self, bool all) { return to_python(self.use([&](Localizer& it) { return it.smoothed(all); })); },
          "all"_a = false,
          "With the setting smooth: the poses that have had their hindsight since the last call.\n"
          "`all` settles the others too, as at the end of a log.")
      .def(
          "cloud",
          [](Self& self, const Typed<"int">& draws) {
            const int count = read_integer(draws, "draws", 0, 1 << 24);
            return to_python(self.use([&](Localizer& it) { return it.cloud(count); }));
          },
          "draws"_a, "Equally weighted draws from the belief: a row of x, y and yaw for each, in the map's frame.")
      .def(
          "particles", [](Self & self) -> Typed<"myriad.data.PoseParticles"> {
            const SharedPoses shared = self.use([](Localizer& it) { return it.share(); });
            const Particles cloud = python::to_python(shared.cloud, {"x", "y", "yaw"});
            return data_class("PoseParticles")(cloud.attr("fields"), cloud.attr("log2_weights"),
                                               to_python(shared.map_from_grid), to_python(shared.motion));
          },
          "The filter's own particles, in the back end's memory, with no copy.")
      .def_prop_ro(
          "backend",
          [](Self& self) { return self.use([](Localizer& it) { return to_string(it.device().backend()); }); },
          "cpu or cuda.");
}

}  // namespace myriad::python
