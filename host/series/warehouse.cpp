#include "myriad/models/warehouse.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/text.hpp"
#include "myriad/gaussian_filters.hpp"
#include "series/adapted.hpp"
#include "series/filter.hpp"
#include "series/matrices.hpp"

namespace myriad::series {
namespace {

using Eigen::Index, Eigen::VectorXd;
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

struct Drive {
  Sensors sensors;
  double step_seconds;

  Robot::Control control(const VectorXd& values) const {
    const auto cell = [&](Index column) { return static_cast<float>(values[column]); };
    if (values.size() == 2) return {cell(0), cell(1)};
    const auto [x, y] = warehouse::velocity(cell(0), cell(1), cell(2));
    return {static_cast<float>(x * step_seconds), static_cast<float>(y * step_seconds)};
  }

  Robot::Measurement measurement(const VectorXd& values) const {
    const auto cell = [&](std::optional<Index> first, Index offset) {
      return first ? static_cast<float>(values[*first + offset]) : NAN;
    };
    return {cell(sensors.proximity, 0),
            cell(sensors.rfid, 0),
            cell(sensors.rfid, 1),
            {cell(sensors.gps, 0), cell(sensors.gps, 1)}};
  }
};

struct GpsDrive {
  Drive drive;

  GpsRobot::Control control(const VectorXd& values) const { return drive.control(values); }
  GpsRobot::Measurement measurement(const VectorXd& values) const { return drive.measurement(values).gps; }
};

Eigen::MatrixXd on_floor(const GridAxis& along, const GridAxis& across, const Eigen::ArrayXd& belief) {
  Eigen::MatrixXd cells = Eigen::MatrixXd::Zero(warehouse::length, warehouse::width);
  for (Index k = 0; k < belief.size(); ++k) {
    const double x = std::round(along.centre(k / across.cells)), y = std::round(across.centre(k % across.cells));
    if (warehouse::cells_to_wall<double>({x, y}) >= 0) cells(std::lround(x), std::lround(y)) += belief[k];
  }
  return cells;
}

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

class Warehouse final : public BuiltIn {
 public:
  explicit Warehouse(const Options& valid) : BuiltIn(valid), sensors_(sensors_of(valid)), robot_(robot_of(valid)) {
    if (options.method != Method::particle && options.method != Method::grid) {
      if (sensors_.proximity || sensors_.rfid) {
        refuse_method(sensors_.proximity ? "the warehouse's proximity sensor" : "the warehouse's rfid sensor",
                      "particle or grid, or set warehouse.sensors to gps");
      }
      if (robot_.starts_anywhere)
        refuse_method("the warehouse's global prior", "particle or grid, or set warehouse.prior to local");
    }
    fields = {"x", "y"};
    reading_count = std::ssize(sensors_.columns);
    control_count = std::ssize(control_titles(options));
  }

  Titles titles() const override { return {sensors_.columns, control_titles(options)}; }

  bool convert(VectorXd& readings) override {
    const auto require = [&](Index column, auto is_known, std::string_view known) {
      if (std::isnan(readings[column]) || is_known(readings[column])) return;
      throw InputError(fmt::format("{} is {}; give {}, or leave it empty", excerpt(sensors_.columns[column].title),
                                   readings[column], known));
    };
    const auto is_switch = [](double value) { return value == 0 || value == 1; };
    if (sensors_.proximity) require(*sensors_.proximity, is_switch, "on (1) or off (0)");
    if (!sensors_.rfid) return true;
    const auto is_id = [](double id) {
      return id == floor(id) && id >= warehouse::no_beacon && id < warehouse::beacons;
    };
    const auto has_id = [&](double /*range*/) { return !std::isnan(readings[*sensors_.rfid]); };
    require(*sensors_.rfid, is_id, "a beacon from 0 to 7, or none (-1)");
    require(*sensors_.rfid + 1, has_id, "its beacon too");
    return true;
  }

  void prepare(Run& run, const Progress& /*progress*/) override {
    for (Index row = 0; sensors_.rfid && row < run.steps.size(); ++row) {
      const auto heard = run.steps.readings().row(row).segment<2>(*sensors_.rfid);
      if (heard[0] == warehouse::no_beacon && std::isnan(heard[1])) --run.missing_readings;  // It has no range to miss.
    }
    if (!sensors_.gps) return;
    for (const Index field : {0, 1})
      run.direct_readings[*sensors_.gps + field] = {field, options.warehouse.gps_scale, 0};
  }

  GridLayout grid_layout(const Steps* /*steps*/) const override { return floor_layout(options, sensors_); }

  std::unique_ptr<AnyFilter> start(const GridSettings& grid) const override {
    const Drive drive{sensors_, options.warehouse.step_seconds};
    if (options.method == Method::particle) return adapted<ParticleFilter>(drive, robot_, options.engine);
    if (options.method == Method::grid) return adapted<GridFilter>(drive, robot_, grid);
    if (options.method == Method::information) return adapted<InformationFilter>(GpsDrive{drive}, robot_.base);
    return adapted<KalmanFilter>(GpsDrive{drive}, robot_.base);  // The extended filter is the same, on a linear model.
  }

  /// Keeps pictures of the belief at a few rows.
  void look(const Filter& filter, Index row, Run& run) const override {
    constexpr Index intervals = 5;
    if (row * intervals < std::ssize(run.snapshots) * (run.steps.size() - 1)) return;
    Snapshot& snapshot = run.snapshots.emplace_back(Snapshot{row, filter.belief().covariance});
    const Eigen::MatrixXf particles = filter.inner().sample(3000);
    for (Index k = 0; k < particles.cols(); ++k) snapshot.particles.push_back({particles(0, k), particles(1, k)});
    if (!filter.axes().empty()) snapshot.cells = on_floor(filter.axes()[0], filter.axes()[1], filter.inner().cells());
  }

 private:
  Sensors sensors_;
  Robot robot_;
};

}  // namespace

std::shared_ptr<BuiltIn> warehouse_model(const Options& options) { return std::make_shared<Warehouse>(options); }

}  // namespace myriad::series
