#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "formats/text.hpp"
#include "myriad/gaussian_filters.hpp"
#include "myriad/learning.hpp"
#include "series/linear_particles.hpp"
#include "series/matrices.hpp"
#include "series/runner.hpp"

namespace myriad::series {
namespace {

using Eigen::Index, Eigen::MatrixXd, Eigen::VectorXd;

constexpr int most_particle_fields = 8;

LinearSystem system_of(const Options& options) {
  const auto& given = options.linear;
  try {
    return myriad::checked(LinearSystem{.start_mean = vector_of(given.start_mean, "start_mean"),
                                        .start_covariance = matrix_of(given.start_covariance),
                                        .transition = matrix_of(given.transition),
                                        .control = matrix_of(given.control),
                                        .state_offset = vector_of(given.state_offset, "state_offset"),
                                        .process_noise = matrix_of(given.process_noise),
                                        .sensor = matrix_of(given.sensor),
                                        .reading_offset = vector_of(given.reading_offset, "reading_offset"),
                                        .reading_noise = matrix_of(given.reading_noise)});
  } catch (const InputError& error) {
    throw InputError(fmt::format("linear.{}", error.what()));
  }
}

NameList field_names(NameList names, std::size_t size) {
  if (names.empty())
    while (names.size() < size) names.push_back(fmt::format("x{}", names.size() + 1));
  check_count("linear.fields", names.size(), size, "number of linear.start_mean");
  if (std::set(names.begin(), names.end()).size() < size)
    throw InputError("linear.fields has one name twice; give each field its own");
  return names;
}

struct Rows {
  const Steps& steps;

  VectorXd control(Index row) const { return steps.controls().row(row).transpose(); }
  VectorXd measurement(Index row) const { return steps.readings().row(row).transpose(); }
};

/// A member of the system that can be learnt.
struct Learnable {
  std::string key;
  bool Unknowns::*is_unknown;
  MatrixXd value;  ///< A vector is one row.
};

std::vector<Learnable> learnables(const LinearSystem& system) {
  return {{"start_mean", &Unknowns::start_mean, system.start_mean.transpose()},
          {"transition", &Unknowns::transition, system.transition},
          {"control", &Unknowns::control, system.control},
          {"state_offset", &Unknowns::state_offset, system.state_offset.transpose()},
          {"process_noise", &Unknowns::process_noise, system.process_noise},
          {"sensor", &Unknowns::sensor, system.sensor},
          {"reading_offset", &Unknowns::reading_offset, system.reading_offset.transpose()},
          {"reading_noise", &Unknowns::reading_noise, system.reading_noise}};
}

Unknowns unknowns_of(const NameList& what, const LinearSystem& system, bool knows_states) {
  if (what.empty()) {
    return {.transition = knows_states,
            .control = knows_states && system.control.size() > 0,
            .process_noise = true,
            .sensor = knows_states,
            .reading_noise = true};
  }
  Unknowns unknowns;
  const std::vector<Learnable> members = learnables(system);
  for (const std::string& key : what) {
    const auto member = std::ranges::find(members, key, &Learnable::key);
    if (member == members.end()) {
      NameList keys(members.size());
      std::ranges::transform(members, keys.begin(), &Learnable::key);
      throw InputError(fmt::format("learning.what has {}; give any of {}", excerpt(key), fmt::join(keys, ", ")));
    }
    unknowns.*member->is_unknown = true;
  }
  return unknowns;
}

LinearSystem learnt_from(Run& run, LinearSystem system, const Options& options) {
  const bool knows_states = run.steps.state_count > 0;
  const Unknowns unknowns = unknowns_of(options.learning.what, system, knows_states);
  const Rows rows{run.steps};
  std::vector<SeriesStep> series;
  std::vector<VectorXd> states;
  for (Index row = 0; row < run.steps.size(); ++row) {
    series.push_back({rows.control(row), rows.measurement(row)});
    states.emplace_back(run.steps.states().row(row).transpose());
  }

  if (knows_states) {
    system = learn_from_states(system, unknowns, series, states);
  } else {
    const LearntSystem learnt = learn(system, unknowns, series,
                                      {.rounds = options.learning.rounds,
                                       .tolerance = options.learning.tolerance,
                                       .diffuse = options.linear.diffuse});
    system = learnt.system;
    run.learning_rounds = std::ssize(learnt.log_evidence) - 1;
    const double gain = learnt.log_evidence.back() - learnt.log_evidence[run.learning_rounds - 1];
    if (!learnt.converged && gain > 1e-6) {
      run.warnings.push_back(
          fmt::format("EM's last round still gained {:.2g} in log evidence; raise learning.rounds", gain));
    }
  }
  for (const Learnable& member : learnables(system))
    if (unknowns.*member.is_unknown) run.learnt.emplace_back(member.key, rows_of(member.value));
  return system;
}

/// Covers everywhere that the Kalman filter finds the state, with cells narrower than any belief or move.
GridLayout layout_for(const LinearSystem& system, const Rows& rows) {
  const Index size = system.start_mean.size();
  const double reach = size == 1 ? 10 : 6, cells_in_sd = size == 1 ? 4 : 1.2;
  const VectorXd far = VectorXd::Constant(size, HUGE_VAL);
  GridLayout layout{far, -far, far};
  const auto resolve = [&](const MatrixXd& covariance) {
    // Each field's spread given the others, which is what its cells must resolve.
    const VectorXd sd = filters::inverse_of(covariance).diagonal().cwiseSqrt().cwiseInverse();
    layout.spacing = layout.spacing.cwiseMin(sd / cells_in_sd);
  };
  resolve(system.process_noise);
  KalmanFilter filter(system);
  for (Index row = 0; row < rows.steps.size(); ++row) {
    if (row > 0) filter.predict(rows.control(row));
    filter.update(rows.measurement(row));
    const auto estimate = filter.estimate();
    const VectorXd margin = reach * estimate.covariance.diagonal().cwiseAbs().cwiseSqrt();
    layout.low = layout.low.cwiseMin(estimate.mean - margin);
    layout.high = layout.high.cwiseMax(estimate.mean + margin);
    resolve(estimate.covariance);
  }
  for (double& spacing : layout.spacing)
    if (std::isinf(spacing)) spacing = 1;  // The field is known exactly.
  return layout;
}

template <int Size>
void follow_with_particles(Runner& runner, const LinearSystem& system) {
  const LinearParticles<Size> particles(system, runner.run().steps);
  runner.follow_with_particles(particles.model(), particles);
}

void follow(Runner& runner, const LinearSystem& system, const Options& options) {
  const Rows rows{runner.run().steps};
  switch (options.method) {
    case Method::particle:
      if (system.start_mean.size() <= 2) return follow_with_particles<2>(runner, system);
      if (system.start_mean.size() <= 4) return follow_with_particles<4>(runner, system);
      return follow_with_particles<most_particle_fields>(runner, system);
    case Method::kalman: return runner.follow_with<KalmanFilter>(system, rows);
    case Method::extended: return runner.follow_with<ExtendedKalmanFilter>(system, rows);
    case Method::grid: return runner.follow_on_grid(system, layout_for(system, rows), rows);
    case Method::information:
      InformationFilter filter(system, {.diffuse = options.linear.diffuse});
      return runner.follow(filter, rows);
  }
}

}  // namespace

Run run_linear(const Options& options, const Progress& progress) {
  LinearSystem system = system_of(options);
  const Index size = system.start_mean.size();
  if (options.method == Method::particle && size > most_particle_fields) {
    refuse_method(options, fmt::format("a linear model of over {} fields", most_particle_fields),
                  "kalman, which is exact");
  }
  if (options.linear.diffuse && options.method != Method::information)
    refuse_method(options, "linear.diffuse", "information");

  const auto& columns = options.columns;
  const NameList states = options.learn ? columns.states : NameList{};
  check_count("columns.readings", columns.readings.size(), system.sensor.rows(), "row of linear.sensor");
  check_count("columns.controls", columns.controls.size(), system.control.cols(), "column of linear.control");
  if (!states.empty()) check_count("columns.states", states.size(), size, "number of linear.start_mean");
  const NameList fields = field_names(options.linear.fields, size);

  Runner runner(options, progress,
                read_steps(options, columns_named(columns.readings, "columns.readings"), columns.controls, states),
                fields);
  Run& run = runner.run();
  if (options.learn) {
    progress(NAN, "learning");
    system = learnt_from(run, system, options);
  }
  for (Index reading = 0; reading < system.sensor.rows(); ++reading) {
    if ((system.sensor.row(reading).array() != 0).count() != 1) continue;
    Index field = 0;
    system.sensor.row(reading).cwiseAbs().maxCoeff(&field);
    run.direct_readings[reading] = {field, system.sensor(reading, field), system.reading_offset[reading]};
  }
  if (options.method == Method::grid && !filters::is_definite(system.process_noise)) {
    run.warnings.emplace_back(
        "linear.process_noise is singular, and the grid's cells blur such a move; use a finer grid.spacing, or kalman");
  }
  follow(runner, system, options);
  return std::move(run);
}

}  // namespace myriad::series
