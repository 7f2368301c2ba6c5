#include "series/run.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "series/filter.hpp"

namespace myriad::series {
namespace {

using Eigen::Index, Eigen::VectorXd;

void put(Marginals& marginals, Index row, const Belief& belief) {
  for (Index field = 0; field < marginals.mean.cols(); ++field) {
    marginals.mean(row, field) = belief.mean[field];
    marginals.sd(row, field) = belief.sd(field);
  }
}

void convert(BuiltIn& model, Steps& steps) {
  VectorXd readings;
  for (Index row = 0; row < steps.size(); ++row) {
    readings = steps.readings().row(row).transpose();
    try {
      model.convert(readings);
    } catch (const InputError& error) {
      throw InputError(steps.place(row), error.what());
    }
    steps.table.values.row(row).head(readings.size()) = readings.transpose();
  }
}

void follow(const BuiltIn& model, Filter& filter, Run& run, const Progress& progress) {
  const Options& options = model.options;
  const bool has_particles = options.method == Method::particle;
  const Index rows = run.steps.size();
  Index smoothed = 0;
  const auto put_smoothed = [&](const Belief& belief) {
    const Index row = smoothed++;
    put(run.smoothed, row, belief);
    if (has_particles && run.smoothed.sd.row(row).isZero(0) && !run.filtered.sd.row(row).isZero(0)) {
      filter.warn_once(
          row,
          "all particles have one ancestor here, so the smoothed spread is false; lower lag, or use more particles");
    }
  };

  VectorXd readings, control;
  for (Index row = 0; row < rows; ++row) {
    progress(1.0 * row / rows, "filtering");
    readings = run.steps.readings().row(row).transpose();
    control = run.steps.controls().row(row).transpose();
    filter.take(readings, control);
    put(run.filtered, row, filter.belief());
    run.log_evidence[row] = filter.belief().log_evidence;
    model.look(filter, row, run);
    // Particles remember only `lag` rows, so the rows before those cannot wait for the end.
    if (options.smooth && has_particles && row >= options.lag && row + 1 < rows)
      put_smoothed(filter.smoothed(options.lag));
  }
  if (!options.smooth) return;
  progress(NAN, "smoothing");
  filter.inner().smooth(put_smoothed);
}

Run run_over(const std::shared_ptr<BuiltIn>& model, Steps steps, const Progress& progress) {
  const Options& options = model->options;
  Run run{std::move(steps), model->fields};
  const std::size_t size = run.fields.size();
  // Looking back keeps a few covariances for each row.
  const std::size_t numbers = 4 * size + (options.smooth || options.learn ? 5 * size * size : 0);
  require_memory(device_for(Backend::cpu), run.steps.size() * numbers * sizeof(double),
                 fmt::format("data: {} rows of {} fields", run.steps.size(), size));
  run.warnings = run.steps.warnings;
  convert(*model, run.steps);
  model->prepare(run, progress);

  run.missing_readings += run.steps.readings().array().isNaN().count();
  run.filtered.mean.setZero(run.steps.size(), size);
  run.filtered.sd = run.filtered.mean;
  if (options.smooth) run.smoothed = run.filtered;
  run.log_evidence.resize(run.steps.size());

  Filter filter(model, &run.steps);
  follow(*model, filter, run, progress);
  run.last_covariance = filter.belief().covariance;
  for (const GridAxis& axis : filter.axes()) run.grid_cells.push_back(axis.cells);
  run.warnings.insert(run.warnings.end(), filter.warnings().begin(), filter.warnings().end());
  return run;
}

}  // namespace

Run run(const Options& options, const Progress& progress) {
  const auto model = built_in(options);
  return run_over(model, read_steps(options, model->titles()), progress);
}

Run run(const Options& options, const Arrays& arrays, const Progress& progress) {
  const auto model = built_in(options);
  if (arrays.states && !options.learn) throw InputError("states are only to learn from; set learn, or leave them out");
  const bool knows_states = arrays.states || (options.learn && !options.columns.states.empty());
  return run_over(
      model, steps_of(arrays, model->reading_count, model->control_count, knows_states ? std::ssize(model->fields) : 0),
      progress);
}

}  // namespace myriad::series
