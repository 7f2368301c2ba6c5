#include "series/runner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/text.hpp"
#include "series/matrices.hpp"

namespace myriad::series {
namespace {

using Eigen::Index;

/// A state that was padded for the particle engine has more fields than are kept.
void put(Marginals& marginals, Index row, const filters::Gaussian& belief) {
  for (Index field = 0; field < marginals.mean.cols(); ++field) {
    marginals.mean(row, field) = belief.mean[field];
    marginals.sd(row, field) = std::sqrt(std::max(belief.covariance(field, field), 0.0));
  }
}

void override_with(const NumberRows& setting, std::string_view key, Eigen::VectorXd& values) {
  if (setting.empty()) return;
  const Eigen::VectorXd given = vector_of(setting, key);
  check_count(key, given.size(), values.size(), "field of the state");
  values = given;
}

}  // namespace

Runner::Runner(const Options& options, const Progress& progress, Steps steps, NameList fields)
    : options_(options), progress_(progress), run_{std::move(steps), std::move(fields)} {
  const std::size_t rows = run_.steps.size(), size = run_.fields.size();
  // Looking back keeps a few covariances for each row.
  const std::size_t numbers = 4 * size + (options.smooth || options.learn ? 5 * size * size : 0);
  require_memory(device_for(Backend::cpu), rows * numbers * sizeof(double),
                 fmt::format("data: {} rows of {} fields", rows, size));
  run_.filtered = {Eigen::MatrixXd::Zero(rows, size), Eigen::MatrixXd::Zero(rows, size)};
  if (options.smooth) run_.smoothed = run_.filtered;
  run_.log_evidence.resize(rows);
  run_.missing_readings = run_.steps.readings().array().isNaN().count();
  run_.warnings = run_.steps.warnings;
}

void Runner::at_row(Index row, const std::function<void()>& step) const {
  progress_(1.0 * row / run_.steps.size(), "filtering");
  try {
    step();
  } catch (const InputError& error) {
    throw InputError(run_.steps.table.place(row), error.what());
  }
}

void Runner::on_grid(GridLayout layout, const std::function<void(const GridSettings&)>& work) {
  const auto& given = options_.grid;
  // A new spacing divides the same stretch, unless that is given too.
  Eigen::VectorXd shift = -layout.spacing / 2;
  override_with(given.spacing, "grid.spacing", layout.spacing);
  shift += layout.spacing / 2;
  layout.low += shift;
  layout.high -= shift;
  override_with(given.low, "grid.low", layout.low);
  override_with(given.high, "grid.high", layout.high);

  GridSettings settings;
  for (Index field = 0; field < layout.low.size(); ++field) {
    const double low = layout.low[field], high = layout.high[field], spacing = layout.spacing[field];
    if (!(low <= high)) {
      throw InputError(
          fmt::format("grid.low is {} for {}, and grid.high is {}; give a low below the high, and a "
                      "grid.spacing that fits between them",
                      low, excerpt(run_.fields[field]), high));
    }
    const double cells = std::min(std::round((high - low) / spacing) + 1, 1e18);
    settings.axes.push_back({low - spacing / 2, low + (cells - 0.5) * spacing, static_cast<std::size_t>(cells)});
    run_.grid_cells.push_back(settings.axes.back().cells);
  }

  try {
    work(settings);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} (grid.low, grid.high and grid.spacing set the axes)", error.what()));
  }

  if (layout.is_walled && given.low.empty() && given.high.empty()) return;
  for (Index row = 0; row < run_.steps.size(); ++row) {
    for (Index field = 0; field < layout.low.size(); ++field) {
      const double mean = run_.filtered.mean(row, field), reach = 3 * run_.filtered.sd(row, field);
      if (!given.spacing.empty() && reach < layout.spacing[field])
        warn_once(row, "the belief is narrower than a cell, so the results may be far off; lower grid.spacing");
      if (mean - reach < layout.low[field] || mean + reach > layout.high[field])
        return warn_once(row, "the belief reaches the grid's edge, and is cut off there; widen grid.low and grid.high");
    }
  }
}

void Runner::record(Index row, const filters::Gaussian& belief, double log_evidence, bool rejected) {
  if (!belief.mean.allFinite())
    throw InputError(run_.steps.table.place(row), "the state has overflowed by this row; check the model's motion");
  put(run_.filtered, row, belief);
  run_.log_evidence[row] = log_evidence;
  if (const Index size = std::ssize(run_.fields); row + 1 == run_.steps.size())
    run_.last_covariance = belief.covariance.topLeftCorner(size, size);
  if (rejected) {
    warn_once(row,
              "nothing in the belief explains these readings, so they are passed over, and the log evidence is "
              "minus infinity; check them against the model");
  }
}

void Runner::record_smoothed(Index row, const filters::Gaussian& belief) {
  put(run_.smoothed, row, belief);
  if (options_.method == Method::particle && run_.smoothed.sd.row(row).isZero(0) &&
      !run_.filtered.sd.row(row).isZero(0))
    warn_once(
        row, "all particles have one ancestor here, so the smoothed spread is false; lower lag, or use more particles");
}

void Runner::check_particles(Index row, double ess) {
  if (ess < 20) {
    warn_once(row,
              "fewer than 20 particles carry the weight, so the estimates and the evidence may be far off; check "
              "the readings against the model, or use more particles");
  }
  const auto sd = run_.filtered.sd.row(row).array();
  if ((sd > 0 && sd < 1e-6 * run_.filtered.mean.row(row).array().abs()).any()) {
    warn_once(row,
              "the state is too large beside its spread for the particles' single precision; subtract an origin "
              "from the data, or use another method");
  }
}

void Runner::warn_once(Index row, std::string_view text) {
  if (std::ranges::none_of(run_.warnings, [&](const std::string& given) { return given.ends_with(text); }))
    run_.warnings.push_back(fmt::format("{}: {}", run_.steps.table.place(row).text(), text));
}

void refuse_method(const Options& options, std::string_view what, std::string_view others) {
  throw InputError(fmt::format("method is {}, which cannot take {}; give {}", to_string(options.method), what, others));
}

Run run(const Options& options, const Progress& progress) {
  const Options valid = checked(options);
  if (!valid.model) throw InputError("model is not set; give linear, volatility or warehouse");
  if (valid.model == ModelName::linear) return run_linear(valid, progress);
  if (valid.learn)
    throw InputError(fmt::format("learn cannot take the {} model; it fits the linear one", to_string(*valid.model)));
  return valid.model == ModelName::volatility ? run_volatility(valid, progress) : run_warehouse(valid, progress);
}

}  // namespace myriad::series
