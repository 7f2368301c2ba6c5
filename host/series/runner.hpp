#pragma once
#include <array>
#include <functional>
#include <utility>

#include "myriad/grid_filter.hpp"
#include "myriad/particle_filter.hpp"
#include "series/run.hpp"

namespace myriad::series {

/// Each field's first and last cell centre, and the cells' width.
struct GridLayout {
  Eigen::VectorXd low, high, spacing;
  bool is_walled = false;  ///< The model itself keeps the state within these.
};

/// Takes any filter through the rows, and fills in a Run.
class Runner {
 public:
  Runner(const Options& options, const Progress& progress, Steps steps, NameList fields);

  Run& run() { return run_; }

  /// `inputs` has `control(row)` and `measurement(row)`, and perhaps `look(filter, row)`, which follows each step.
  template <class Filter>
  void follow(Filter& filter, auto inputs) {
    constexpr bool has_particles = requires { filter.sample(1); };
    const Eigen::Index last = run_.steps.size() - 1;
    const Eigen::Index lag = has_particles ? std::min<Eigen::Index>(options_.lag, last) : last;
    if (options_.smooth) filter.remember(lag);

    for (Eigen::Index row = 0; row <= last; ++row) {
      at_row(row, [&] {
        row == 0 ? filter.update(inputs.measurement(row))
                 : filter.advance(inputs.control(row), inputs.measurement(row));
      });
      const auto estimate = filter.estimate();
      record(row, moments(estimate), estimate.log_evidence, estimate.rejected);
      if constexpr (requires { inputs.look(filter, row); }) inputs.look(filter, row);
      if constexpr (has_particles) {
        check_particles(row, estimate.ess);
        // The last row also gives the rows that are fewer than `lag` before it.
        for (Eigen::Index back = row == last ? 0 : lag; options_.smooth && back <= std::min(lag, row); ++back)
          record_smoothed(row - back, moments(filter.smoothed(back)));
      }
    }
    if constexpr (!has_particles) {
      if (!options_.smooth) return;
      progress_(NAN, "smoothing");
      Eigen::Index row = 0;
      for (const auto& estimate : filter.smoothed()) record_smoothed(row++, moments(estimate));
    }
  }

  template <template <class> class Filter, class M>
  void follow_with(const M& model, auto inputs) {
    Filter<M> filter(model);
    follow(filter, inputs);
  }

  template <class M>
  void follow_with_particles(const M& model, auto inputs) {
    ParticleFilter<M> filter(model, options_.engine);
    follow(filter, inputs);
  }

  /// The settings under `grid` override the model's own layout.
  template <class M>
  void follow_on_grid(const M& model, const GridLayout& layout, auto inputs) {
    on_grid(layout, [&](const GridSettings& settings) {
      GridFilter<M> filter(model, settings);
      follow(filter, inputs);
    });
  }

 private:
  static filters::Gaussian moments(const ExactEstimate<Eigen::VectorXd, Eigen::Dynamic>& estimate) {
    return {estimate.mean, estimate.covariance};
  }
  template <class State, int D>
  static filters::Gaussian moments(const ExactEstimate<State, D>& estimate) {
    return moments(bytes_as<std::array<double, D>>(estimate.mean), estimate.covariance.data());
  }
  template <class State, int D>
  static filters::Gaussian moments(const Estimate<State, D>& estimate) {
    return moments(bytes_as<std::array<float, D>>(estimate.mean), estimate.covariance.data());
  }
  static filters::Gaussian moments(const auto& mean, const double* covariance) {
    filters::Gaussian both{Eigen::VectorXd(mean.size()), Eigen::MatrixXd::Map(covariance, mean.size(), mean.size())};
    std::ranges::copy(mean, both.mean.data());
    return both;
  }

  void at_row(Eigen::Index row, const std::function<void()>& step) const;
  void on_grid(GridLayout layout, const std::function<void(const GridSettings&)>& work);
  void record(Eigen::Index row, const filters::Gaussian& belief, double log_evidence, bool rejected);
  void record_smoothed(Eigen::Index row, const filters::Gaussian& belief);
  void check_particles(Eigen::Index row, double ess);
  /// Only the first row that earns a warning gets it.
  void warn_once(Eigen::Index row, std::string_view text);

  const Options& options_;
  const Progress& progress_;
  Run run_;
};

/// Throws an InputError that says that the method cannot take `what`, and names those that can.
[[noreturn]] void refuse_method(const Options& options, std::string_view what, std::string_view others);

Run run_linear(const Options& options, const Progress& progress);
Run run_volatility(const Options& options, const Progress& progress);
Run run_warehouse(const Options& options, const Progress& progress);

}  // namespace myriad::series
