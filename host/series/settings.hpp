#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "myriad/filter_settings.hpp"
#include "settings/settings.hpp"

/// The built-in models, run over the rows of a CSV or of arrays by any filter that can take them.
namespace myriad::series {

enum class ModelName { linear, volatility, warehouse };
enum class Method { particle, kalman, extended, information, grid };

std::string to_string(ModelName model);
std::string to_string(Method method);

struct Options {
  std::filesystem::path data;
  std::optional<ModelName> model;
  Method method = Method::particle;
  bool smooth = false, learn = false;
  int lag = 20;
  FilterSettings engine;

  struct {
    std::string label;
    NameList readings, controls, states;
  } columns;

  struct {
    NumberRows low, high, spacing;
  } grid;

  struct {
    NameList what;
    int rounds = 1000;
    double tolerance = 1e-9;
  } learning;

  struct {
    NameList fields;
    NumberRows start_mean, start_covariance, transition, control, state_offset, process_noise;
    NumberRows sensor, reading_offset, reading_noise;
    bool diffuse = false;
  } linear;

  struct {
    double mu = -1.02, rho = 0.9702, sigma = 0.178;
    bool from_prices = false;
    double scale = 1;
  } volatility;

  struct {
    NameList sensors{"proximity"};
    bool starts_anywhere = false, has_wheel_speeds = false;
    NumberRows start{{10, 6}};
    double start_sd = 5, motion_sd = 2, step_seconds = 1, range_sd = 1, gps_scale = 100, gps_sd = 30;
  } warehouse;
};

void declare(Settings& settings, Options& options);

}  // namespace myriad::series
