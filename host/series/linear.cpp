#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "formats/text.hpp"
#include "myriad/gaussian_filters.hpp"
#include "myriad/learning.hpp"
#include "series/adapted.hpp"
#include "series/built_in.hpp"
#include "series/linear_particles.hpp"
#include "series/matrices.hpp"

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

/// A LinearSystem takes its vectors as they are.
struct Vectors {
  std::identity control, measurement;
};

SeriesStep step_at(const Steps& steps, Index row) {
  return {steps.controls().row(row).transpose(), steps.readings().row(row).transpose()};
}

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

LinearSystem learnt_from(Run& run, LinearSystem system, const Options& options, const Progress& progress) {
  progress(NAN, "learning");
  const bool knows_states = run.steps.state_count > 0;
  const Unknowns unknowns = unknowns_of(options.learning.what, system, knows_states);
  std::vector<SeriesStep> series;
  std::vector<VectorXd> states;
  for (Index row = 0; row < run.steps.size(); ++row) {
    series.push_back(step_at(run.steps, row));
    states.emplace_back(run.steps.states().row(row).transpose());
  }

  if (knows_states) {
    system = learn_from_states(system, unknowns, series, states);
  } else {
    const LearntSystem learnt = learn(system, unknowns, series,
                                      {.rounds = options.learning.rounds,
                                       .tolerance = options.learning.tolerance,
                                       .diffuse = options.linear.diffuse,
                                       .after_round = [&] { progress(NAN, "learning"); }});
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
GridLayout layout_for(const LinearSystem& system, const Steps& steps) {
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
  for (Index row = 0; row < steps.size(); ++row) {
    const SeriesStep step = step_at(steps, row);
    if (row > 0) filter.predict(step.control);
    filter.update(step.measurement);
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

class Linear final : public BuiltIn {
 public:
  explicit Linear(const Options& valid) : BuiltIn(valid), system_(system_of(valid)) {
    if (options.method == Method::particle && size() > most_particle_fields)
      refuse_method(fmt::format("a linear model of over {} fields", most_particle_fields), "kalman, which is exact");
    if (options.linear.diffuse && options.method != Method::information) refuse_method("linear.diffuse", "information");
    fields = field_names(options.linear.fields, size());
    reading_count = system_.sensor.rows();
    control_count = system_.control.cols();
    check_noise();
  }

  Titles titles() const override {
    const auto& columns = options.columns;
    const NameList states = options.learn ? columns.states : NameList{};
    check_count("columns.readings", columns.readings.size(), reading_count, "row of linear.sensor");
    check_count("columns.controls", columns.controls.size(), control_count, "column of linear.control");
    if (!states.empty()) check_count("columns.states", states.size(), size(), "number of linear.start_mean");
    return {columns_named(columns.readings, "columns.readings"), columns.controls, states};
  }

  void prepare(Run& run, const Progress& progress) override {
    if (options.learn) {
      system_ = learnt_from(run, system_, options, progress);
      check_noise();
    }
    for (Index reading = 0; reading < reading_count; ++reading) {
      if ((system_.sensor.row(reading).array() != 0).count() != 1) continue;
      Index field = 0;
      system_.sensor.row(reading).cwiseAbs().maxCoeff(&field);
      run.direct_readings[reading] = {field, system_.sensor(reading, field), system_.reading_offset[reading]};
    }
  }

  GridLayout grid_layout(const Steps* steps) const override {
    if (steps) return layout_for(system_, *steps);
    if (options.grid.low.empty() || options.grid.high.empty() || options.grid.spacing.empty()) {
      throw InputError(
          "the linear model lays its grid by the whole series; to go step by step, give grid.low, grid.high and "
          "grid.spacing");
    }
    const VectorXd unset = VectorXd::Zero(size());
    return {unset, unset, unset};
  }

  std::unique_ptr<AnyFilter> start(const GridSettings& grid) const override {
    if (options.method == Method::particle)
      return size() <= 2 ? particles<2>() : size() <= 4 ? particles<4>() : particles<most_particle_fields>();
    if (options.method == Method::grid) return adapted<GridFilter>(Vectors{}, system_, grid);
    if (options.method == Method::information)
      return adapted<InformationFilter>(Vectors{}, system_, InformationSettings{options.linear.diffuse});
    return adapted<KalmanFilter>(Vectors{}, system_);  // The extended filter is the same, on a linear model.
  }

 private:
  Index size() const { return system_.start_mean.size(); }

  void check_noise() {
    warnings.clear();
    if (options.method != Method::grid || filters::is_definite(system_.process_noise)) return;
    warnings.emplace_back(
        "linear.process_noise is singular, and the grid's cells blur such a move; use a finer grid.spacing, or kalman");
  }

  template <int Size>
  std::unique_ptr<AnyFilter> particles() const {
    const LinearParticles<Size> inputs(system_);
    return adapted<ParticleFilter>(inputs, inputs.model(), options.engine);
  }

  LinearSystem system_;
};

}  // namespace

std::shared_ptr<BuiltIn> linear_model(const Options& options) { return std::make_shared<Linear>(options); }

}  // namespace myriad::series
