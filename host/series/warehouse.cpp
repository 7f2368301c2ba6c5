#include "myriad/models/warehouse.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/text.hpp"
#include "myriad/gaussian_filters.hpp"
#include "series/matrices.hpp"
#include "series/runner.hpp"

namespace myriad::series {
namespace {

using Eigen::Index;
using warehouse::GpsRobot, warehouse::Robot;

/// Where each sensor's first column stands among the readings.
struct Sensors {
  std::optional<Index> proximity, rfid, gps;
  std::vector<Columns::Wanted> columns;
};

Sensors sensors_of(const Options& options) {
  Sensors sensors;
  const auto add = [&](std::optional<Index>& first, const std::vector<Columns::Wanted>& columns) {
    if (first) return;
    first = std::ssize(sensors.columns);
    sensors.columns.insert(sensors.columns.end(), columns.begin(), columns.end());
  };
  const std::string key = "columns.readings";
  for (const std::string& name : options.warehouse.sensors) {
    if (const std::string sensor = lower_case(name); sensor == "proximity") {
      add(sensors.proximity, {{"proximity", key, {{"on", 1}, {"off", 0}, {"true", 1}, {"false", 0}}}});
    } else if (sensor == "rfid") {
      add(sensors.rfid, {{"rfid", key, {{"none", warehouse::no_beacon}}}, {"rfid_range", key}});
    } else if (sensor == "gps") {
      add(sensors.gps, columns_named({"gps_x", "gps_y"}, key));
    } else {
      throw InputError(fmt::format("warehouse.sensors has {}; give any of proximity, rfid and gps", excerpt(name)));
    }
  }
  if (sensors.columns.empty()) throw InputError("warehouse.sensors is empty; give any of proximity, rfid and gps");

  if (const NameList& titles = options.columns.readings; !titles.empty()) {
    check_count(key, titles.size(), sensors.columns.size(), "reading of warehouse.sensors");
    for (std::size_t k = 0; k < titles.size(); ++k) sensors.columns[k].title = titles[k];
  }
  return sensors;
}

NameList control_titles(const Options& options) {
  NameList usual =
      options.warehouse.has_wheel_speeds ? NameList{"wheel_1", "wheel_2", "wheel_3"} : NameList{"dx", "dy"};
  if (options.columns.controls.empty()) return usual;
  check_count("columns.controls", options.columns.controls.size(), usual.size(), "of warehouse.controls");
  return options.columns.controls;
}

void check_readings(const Steps& steps, const Sensors& sensors) {
  for (Index row = 0; row < steps.size(); ++row) {
    const auto require = [&](Index column, auto is_allowed, std::string_view allowed) {
      const double value = steps.readings()(row, column);
      if (std::isnan(value) || is_allowed(value)) return;
      throw InputError(steps.table.place(row), fmt::format("{} is {}; give {}, or leave it empty",
                                                           excerpt(steps.reading_titles[column]), value, allowed));
    };
    const auto is_switch = [](double value) { return value == 0 || value == 1; };
    if (sensors.proximity) require(*sensors.proximity, is_switch, "on or off");
    if (!sensors.rfid) continue;
    const auto is_id = [](double id) {
      return id == floor(id) && id >= warehouse::no_beacon && id < warehouse::beacons;
    };
    const auto has_id = [&](double /*range*/) { return !std::isnan(steps.readings()(row, *sensors.rfid)); };
    require(*sensors.rfid, is_id, "a beacon from 0 to 7, or none");
    require(*sensors.rfid + 1, has_id, "its beacon too");
  }
}

/// Gives a filter the rows, and keeps pictures of its belief at a few of them.
struct Drive {
  Run& run;
  const Sensors& sensors;
  double step_seconds;

  Robot::Control control(Index row) const {
    const auto cell = [&](Index column) { return static_cast<float>(run.steps.controls()(row, column)); };
    if (run.steps.control_count == 2) return {cell(0), cell(1)};
    const auto [x, y] = warehouse::velocity(cell(0), cell(1), cell(2));
    return {static_cast<float>(x * step_seconds), static_cast<float>(y * step_seconds)};
  }

  Robot::Measurement measurement(Index row) const {
    const auto cell = [&](std::optional<Index> first, Index offset) {
      return first ? static_cast<float>(run.steps.readings()(row, *first + offset)) : NAN;
    };
    return {cell(sensors.proximity, 0),
            cell(sensors.rfid, 0),
            cell(sensors.rfid, 1),
            {cell(sensors.gps, 0), cell(sensors.gps, 1)}};
  }

  void look(const auto& filter, Index row) const {
    constexpr Index intervals = 5;
    if (row * intervals < std::ssize(run.snapshots) * (run.steps.size() - 1)) return;
    Snapshot& snapshot = run.snapshots.emplace_back(Snapshot{row, filter.estimate().covariance});
    if constexpr (requires { filter.sample(1); }) {
      for (const auto& at : filter.sample(std::min<std::size_t>(filter.size(), 3000)))
        snapshot.particles.push_back({at.x, at.y});
    } else if constexpr (requires { filter.axes(); }) {
      snapshot.cells = on_floor(filter.axes()[0], filter.axes()[1], filter.belief());
    }
  }

  static Eigen::MatrixXd on_floor(const GridAxis& along, const GridAxis& across, const Eigen::ArrayXd& belief) {
    Eigen::MatrixXd cells = Eigen::MatrixXd::Zero(warehouse::length, warehouse::width);
    for (Index k = 0; k < belief.size(); ++k) {
      const double x = std::round(along.centre(k / across.cells)), y = std::round(across.centre(k % across.cells));
      if (warehouse::cells_to_wall<double>({x, y}) >= 0) cells(std::lround(x), std::lround(y)) += belief[k];
    }
    return cells;
  }
};

struct GpsDrive : Drive {
  GpsRobot::Measurement measurement(Index row) const { return Drive::measurement(row).gps; }
};

/// The floor's own cells, divided until they are no wider than the narrowest noise. RFID needs finer ones, as its
/// reach cuts across them.
GridLayout floor_layout(const Options& options, const Sensors& sensors) {
  const auto& given = options.warehouse;
  const double narrowest =
      std::min({1.0, given.motion_sd, given.starts_anywhere ? 1 : given.start_sd,
                sensors.rfid ? std::min(given.range_sd, 0.2) : 1, sensors.gps ? given.gps_sd / given.gps_scale : 1});
  const double spacing = 1 / std::ceil(1 / narrowest), inset = (spacing - 1) / 2;
  return {Eigen::Vector2d(inset, inset), Eigen::Vector2d(warehouse::length - 1 - inset, warehouse::width - 1 - inset),
          Eigen::Vector2d(spacing, spacing), sensors.proximity.has_value()};
}

Robot robot_of(const Options& options) {
  const auto& given = options.warehouse;
  const Eigen::VectorXd start = vector_of(given.start, "warehouse.start");
  check_count("warehouse.start", start.size(), 2, "of x and y");
  const auto single = [](double value) { return static_cast<float>(value); };
  return {{{single(start[0]), single(start[1])},
           single(given.start_sd),
           single(given.motion_sd),
           single(given.gps_scale),
           single(given.gps_sd)},
          single(given.range_sd),
          given.starts_anywhere};
}

}  // namespace

Run run_warehouse(const Options& options, const Progress& progress) {
  const Sensors sensors = sensors_of(options);
  const Robot robot = robot_of(options);
  if (options.method != Method::particle && options.method != Method::grid) {
    if (sensors.proximity || sensors.rfid) {
      refuse_method(options, sensors.proximity ? "the warehouse's proximity sensor" : "the warehouse's rfid sensor",
                    "particle or grid, or set warehouse.sensors to gps");
    }
    if (robot.starts_anywhere)
      refuse_method(options, "the warehouse's global prior", "particle or grid, or set warehouse.prior to local");
  }

  Runner runner(options, progress, read_steps(options, sensors.columns, control_titles(options)), {"x", "y"});
  Run& run = runner.run();
  check_readings(run.steps, sensors);
  for (Index row = 0; sensors.rfid && row < run.steps.size(); ++row) {
    const auto heard = run.steps.readings().row(row).segment<2>(*sensors.rfid);
    if (heard[0] == warehouse::no_beacon && std::isnan(heard[1])) --run.missing_readings;  // It has no range to miss.
  }
  if (sensors.gps) {
    for (const Index field : {0, 1})
      run.direct_readings[*sensors.gps + field] = {field, options.warehouse.gps_scale, 0};
  }

  const Drive drive{run, sensors, options.warehouse.step_seconds};
  if (options.method == Method::particle) runner.follow_with_particles(robot, drive);
  if (options.method == Method::grid) runner.follow_on_grid(robot, floor_layout(options, sensors), drive);
  if (options.method == Method::kalman) runner.follow_with<KalmanFilter>(robot.base, GpsDrive{drive});
  if (options.method == Method::extended) runner.follow_with<ExtendedKalmanFilter>(robot.base, GpsDrive{drive});
  if (options.method == Method::information) runner.follow_with<InformationFilter>(robot.base, GpsDrive{drive});
  return std::move(run);
}

}  // namespace myriad::series
