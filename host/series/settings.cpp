#include "series/settings.hpp"

#include "settings/back_end.hpp"
#include "settings/schemes.hpp"

namespace myriad::series {
namespace {

template <class Enum>
using Choices = std::vector<std::pair<std::string, Enum>>;

// Both in the order of their enums.
Choices<ModelName> model_names() {
  return {{"linear", ModelName::linear}, {"volatility", ModelName::volatility}, {"warehouse", ModelName::warehouse}};
}

Choices<Method> method_names() {
  return {{"particle", Method::particle},
          {"kalman", Method::kalman},
          {"extended", Method::extended},
          {"information", Method::information},
          {"grid", Method::grid}};
}

/// Their squares still fit a float.
constexpr Range any{-1e18, 1e18}, positive{1e-9, 1e9};

void declare_linear(Settings& settings, decltype(Options::linear)& linear) {
  const auto add = [&](const std::string& key, NumberRows& matrix, const std::string& help) {
    settings.add("linear." + key, matrix, "", any, help);
  };
  settings.add("linear.fields", linear.fields, "Names for the state's fields; x1, x2 and so on if empty.");
  add("start_mean", linear.start_mean, "The state at the first row, before its reading.");
  add("start_covariance", linear.start_covariance, "Of that state.");
  add("transition", linear.transition, "A, in x' = A x + B u + a + N(0, Q).");
  add("control", linear.control, "B, if there are controls.");
  add("state_offset", linear.state_offset, "a; zero if empty.");
  add("process_noise", linear.process_noise, "The covariance Q.");
  add("sensor", linear.sensor, "H, in z = H x + b + N(0, R).");
  add("reading_offset", linear.reading_offset, "b; zero if empty.");
  add("reading_noise", linear.reading_noise, "The covariance R.");
  settings.add("linear.diffuse", linear.diffuse, "Start knowing nothing, as only the information filter can.");
}

void declare_volatility(Settings& settings, decltype(Options::volatility)& model) {
  settings.add("volatility.mu", model.mu, "", {-50, 50}, "The long-run mean of the returns' log variance.");
  settings.add("volatility.rho", model.rho, "", {-0.9999, 0.9999}, "The share of its excess that a step keeps.");
  settings.add("volatility.sigma", model.sigma, "", {1e-4, 10}, "The standard deviation that a step adds.");
  settings.add("volatility.input", model.from_prices, {{"returns", false}, {"prices", true}},
               "What the column holds. The returns of prices are the differences of their logs.");
  settings.add("volatility.scale", model.scale, "", positive, "Multiplies the returns; 100 gives percent.");
}

void declare_warehouse(Settings& settings, decltype(Options::warehouse)& robot) {
  settings.add("warehouse.sensors", robot.sensors, "Any of proximity, rfid and gps.");
  settings.add("warehouse.prior", robot.starts_anywhere, {{"local", false}, {"global", true}},
               "Gaussian about the start, or uniform over the floor.");
  settings.add("warehouse.start", robot.start, "m", {-1000, 1000}, "The local prior's x and y.");
  settings.add("warehouse.start_sd", robot.start_sd, "m", {0.001, 1000}, "Its standard deviation.");
  settings.add("warehouse.controls", robot.has_wheel_speeds, {{"displacements", false}, {"wheels", true}},
               "The columns dx and dy in m, or wheel_1 to wheel_3 in rad/s.");
  settings.add("warehouse.step_seconds", robot.step_seconds, "s", positive, "How long a row's wheel speeds last.");
  settings.add("warehouse.motion_sd", robot.motion_sd, "m", {0.001, 1000}, "The noise of a move, each way.");
  settings.add("warehouse.range_sd", robot.range_sd, "m", {0.001, 1000}, "The noise of an RFID range.");
  settings.add("warehouse.gps_scale", robot.gps_scale, "", positive, "The GPS's units in a metre.");
  settings.add("warehouse.gps_sd", robot.gps_sd, "", positive, "Its noise, in those units.");
}

}  // namespace

std::string to_string(ModelName model) { return model_names().at(static_cast<std::size_t>(model)).first; }
std::string to_string(Method method) { return method_names().at(static_cast<std::size_t>(method)).first; }

void declare(Settings& settings, Options& options) {
  settings.add("data", options.data, "A CSV with a row for each step. An empty cell is a missing reading.");
  settings.add("model", options.model, model_names(), "Its settings are the group of that name.");
  settings.add("method", options.method, method_names(), "The filter.");
  settings.add("smooth", options.smooth, "Also estimate each row from the readings after it.");
  settings.add("lag", options.lag, "rows", {1, 10000}, "How far ahead the particle smoother looks.");
  settings.add("learn", options.learn, "Fit the linear model to the data first, and filter with the result.");
  settings.add("particles", options.engine.particles, "", {1, max_particles}, "For the particle filter.");
  declare_back_end(settings, options.engine);
  declare_resampling(settings, options.engine.resampling, options.engine.resample_below);

  auto& columns = options.columns;
  settings.add("columns.label", columns.label, "The rows' times or names; the first unused column if empty.");
  settings.add("columns.readings", columns.readings, "The readings' titles, in the model's order.");
  settings.add("columns.controls", columns.controls, "The controls' titles. A row has the move that led to it.");
  settings.add("columns.states", columns.states, "The titles of the true states, to learn from.");

  settings.add("grid.low", options.grid.low, "", any, "Each field's first cell centre; the model's choice if empty.");
  settings.add("grid.high", options.grid.high, "", any, "Each field's last cell centre, likewise.");
  settings.add("grid.spacing", options.grid.spacing, "", positive, "The width of each field's cells, likewise.");

  settings.add("learning.what", options.learning.what,
               "The members of linear to learn. If empty, the two noises, and with true states A, B and H too.");
  settings.add("learning.rounds", options.learning.rounds, "", {1, 1e6}, "The most rounds of EM.");
  settings.add("learning.tolerance", options.learning.tolerance, "", {0, 1e3},
               "EM stops when a round gains less log evidence than this.");

  declare_linear(settings, options.linear);
  declare_volatility(settings, options.volatility);
  declare_warehouse(settings, options.warehouse);
}

}  // namespace myriad::series
