#include "body/annealer.hpp"

#include <Eigen/Cholesky>

#include "body/steepness.hpp"
#include "engine/stopwatch.hpp"

namespace myriad::body {
namespace {

constexpr double survival = 0.05, spread = 0.55, crossover = 0.3;
constexpr float least_noise = 0.1F;                      // As a share of the first layer's spread.
constexpr float narrowing = 0.85F, least_margin = 2.5F;  // Of a plan's focus, from layer to layer.

FilterSettings filter_settings(const BodyTrackerSettings& settings) {
  const bool on_gpu = device_for(settings.backend).backend() == Backend::cuda;
  return {.particles = settings.particles.value_or(on_gpu ? 65'536 : 2'048),
          .seed = settings.seed,
          .backend = settings.backend,
          .threads = settings.threads,
          .resample_below = 1};
}

/// The lower Cholesky factor of the first layer's covariance. As a limb's fields follow the trunk's, its columns move
/// that limb alone, and crossover can take them whole.
Eigen::MatrixXf basis_for(const Anatomy& anatomy, const Observations& seen, const Plan& plan) {
  const auto scale = plan.sd.matrix().asDiagonal();
  if (plan.slack == infinity) return scale;
  // Further cameras steepen the cost, but the body moves as far as before.
  constexpr float usual_views = 4;
  const float views = std::ssize(seen) - std::ranges::count_if(seen, &Observation::is_empty);
  const float slack = plan.slack * std::max(1.0F, views / usual_views);
  Eigen::MatrixXf precision = scale * steepness(anatomy, seen, plan.start, plan.sd) * scale / slack;
  precision.diagonal().array() += 1;
  // Factored from the last field to the first, its inverse is the lower factor of the covariance.
  const Eigen::LLT<Eigen::MatrixXf> reversed(precision.reverse());
  const Eigen::MatrixXf inverse = reversed.matrixU().solve(Eigen::MatrixXf::Identity(field_count, field_count));
  return scale * inverse.reverse();
}

}  // namespace

Annealer::Annealer(const Anatomy& anatomy, const BodyTrackerSettings& settings)
    : anatomy_(anatomy),
      filter_(Body{anatomy.rig, {}}, filter_settings(settings)),
      cells_on_device_(filter_.device()),
      buffers_(filter_.device(), filter_.device(), filter_.device(), filter_.device(), filter_.device()),
      habits_(filter_.device()),
      basis_(filter_.device()) {}

void Annealer::look_at(const Observations& seen) {
  seen_ = &seen;
  cells_ = all_cells(seen);
  cells_on_device_.assign(cells_);
}

Evidence Annealer::upload(const Selection& selection) {
  return selection.evidence(cells_on_device_.span(), habits_.span(), [&]<class T>(const std::vector<T>& values) {
    Buffer<T>& buffer = std::get<Buffer<T>>(buffers_);
    buffer.assign(values);
    return buffer.span();
  });
}

Pose Annealer::run(const Plan& plan) {
  const Stopwatch watch;
  const Eigen::MatrixXf basis = basis_for(anatomy_, *seen_, plan);
  std::vector<float> rows;
  Chart chart{plan.start.state(), {}, {}};
  for (int i = 0; i < field_count; ++i) {
    const auto row = basis.row(i).head(i + 1);
    rows.insert(rows.end(), row.begin(), row.end());
    chart.first_used[i] = std::find_if(row.begin(), row.end(), [](float x) { return x != 0; }) - row.begin();
  }
  basis_.assign(rows);
  chart.basis = basis_.span();
  filter_.model() = {anatomy_.rig_for(plan.start), chart};
  habits_.assign(habits_of(anatomy_, plan.springs));
  filter_.predict({last_mean_, plan.keeps_cloud ? 1.0F : 0.0F});

  AnnealingLayer<State<float>> layer{.survival = survival};
  for (std::size_t limb = 0; !plan.focus.limb && limb < anatomy_.limbs.size(); ++limb) {
    for (int d = 0; d < field_count; ++d) layer.parts[d] += anatomy_.limbs[limb].fields[d] * (limb + 1);
  }
  Pose pose = plan.start;
  Focus focus = plan.focus;
  for (int k = 0; k < plan.layers; ++k) {
    // Each layer sees other points of the outline, so that together they see all.
    focus.margin = std::max(least_margin, plan.focus.margin * std::pow(narrowing, static_cast<float>(k)));
    focus.phase = ++phase_;
    filter_.anneal(upload({anatomy_, *seen_, pose, focus}), layer);
    last_mean_ = filter_.estimate().mean;
    pose.fields = plan.start.fields + (basis * Fields::Map(last_mean_.field).matrix()).array();
    layer.spread = spread;
    layer.crossover = crossover;
    layer.diffusion = as_state(Fields::Constant(least_noise * std::pow(0.9F, k)));
  }
  work_.poses += filter_.size() * plan.layers;
  work_.seconds += watch.seconds();

  pose.fields = pose.fields.max(anatomy_.low).min(anatomy_.high);
  return pose.settled();
}

}  // namespace myriad::body
