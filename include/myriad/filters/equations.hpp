// One view of a model and of a LinearSystem: the start, and the move and the readings near a given state.
#pragma once
#include <algorithm>
#include <array>
#include <concepts>
#include <string>

#include "myriad/filters/gaussian.hpp"
#include "myriad/linear_system.hpp"
#include "myriad/model.hpp"

namespace myriad {

// Each requirement has a name of its own, so that the compiler's message says which one a model misses.

template <class M>
concept IsModelOrLinearSystem = std::same_as<M, LinearSystem> || Model<M>;

/// The state is a template, such as `Position<Real>`, so that it can hold dual numbers.
template <class M>
concept StateIsTemplateOnItsNumber = std::same_as<M, LinearSystem> || !std::same_as<StateOf<M, double>, StateOf<M>>;

template <class M>
concept HasExpectInPlaceOfLogLikelihood = std::same_as<M, LinearSystem> || HasConstExpectReturningNormals<M>;

template <class M>
concept DifferentiableModel = IsModelOrLinearSystem<M> && StateIsTemplateOnItsNumber<M>;

template <class M>
concept GaussianModel = DifferentiableModel<M> && HasExpectInPlaceOfLogLikelihood<M>;

/// What the Gaussian and grid filters believe.
template <class State, int D>
struct ExactEstimate {
  State mean;                     ///< The model's state in doubles, or a vector for a `LinearSystem`.
  filters::Matrix<D> covariance;  ///< In the order of the state's fields.
  double log_evidence;            ///< Of all measurements since the start.
  bool rejected = false;          ///< No cell of a grid explained the last measurement, so this is the prediction.
};

namespace filters {

/// How many draws one call of `initial` or `move` may make. A model that needs more declares `noise_draws`.
template <class M>
inline constexpr int noise_draws = std::max(4, 2 * dimension<M>);
template <class M>
requires requires { M::noise_draws; }
inline constexpr int noise_draws<M> = M::noise_draws;

/// A second value for uniform draws, which shows whether the start is linear in them.
inline constexpr double uniform_probe = 0.8;

/// Makes a start of fields that are `mean + slopes * draws`, and are `shifted` at `uniform_probe`.
Start start_from(const Eigen::VectorXd& mean, Eigen::MatrixXd slopes, const bool* is_uniform,
                 const Eigen::VectorXd& shifted);
/// Throws an InputError if the start is not Gaussian.
Gaussian gaussian(const Start& start);

/// Runs a model on dual numbers.
template <class M, bool OnlyLinear = false>
class Equations {
 public:
  static constexpr int size = dimension<M>;
  using State = StateOf<M, double>;
  using Control = ControlOf<M>;
  using Measurement = typename M::Measurement;

  explicit Equations(const M& model) : model_(model) {}

  M& model() { return model_; }
  static State state(const Vector<size>& x) { return bytes_as<State>(fields<double>(x)); }

  void wrap(auto& x) const { x = Vector<size>(myriad::wrap<M, double>(model_, fields<double>(x)).data()); }

  Start start() const {
    Random<Real> random(size), shifted(size, uniform_probe);
    const Drawn drawn = split(model_.initial(random), random);
    return start_from(drawn.mean, drawn.by_noise, &random.is_uniform()[size],
                      split(model_.initial(shifted), shifted).mean);
  }

  // Flattened, so that the compiler sees which slopes are constants.
  [[gnu::flatten]] LocalMove<size> move(const Vector<size>& x, const Control& control) const {
    Random<Real> random(size);
    const Drawn drawn = split(moved(variables<Real>(x), control, random), random);
    if (random.is_uniform() != std::array<bool, size + draws>{}) {
      throw InputError("the model's move draws uniform(), but this filter needs normal(); use the particle filter");
    }
    return {drawn.mean, drawn.by_state, drawn.by_noise.lazyProduct(drawn.by_noise.transpose())};
  }

  auto read(const Vector<size>& x, const Measurement& measurement) const {
    using Number = Dual<size, OnlyLinear>;
    const auto normals = as_array(model_.expect(variables<Number>(x)));
    constexpr int count = std::tuple_size_v<decltype(normals)>;
    const auto values = bytes_as<std::array<float, count>>(measurement);
    LocalReadings<size, count> readings;
    for (int k = 0; k < count; ++k) {
      const Number expected = normals[k].mean;
      const double miss = values[k] - expected.value;
      readings.misses[k] = normals[k].is_angle ? wrap_angle(Number(miss)).value : miss;
      readings.slopes.col(k) = Vector<size>(expected.slopes.data());
      readings.variances[k] = square(plain(normals[k].sd));
      if (!std::isnan(values[k]) && !std::isfinite(miss + readings.slopes.col(k).sum() + readings.variances[k])) {
        throw InputError("reading " + std::to_string(k + 1) +
                         " is infinite, or the model's expect has no finite value and slope at the mean");
      }
    }
    return readings;
  }

  double log_likelihood(const Vector<size>& x, const Measurement& measurement) const {
    return myriad::log_likelihood(model_, bytes_as<StateOf<M>>(fields<float>(x)), measurement);
  }

 private:
  static constexpr int draws = noise_draws<M>;
  using Real = Dual<size + draws, OnlyLinear>;

  struct Drawn {
    Vector<size> mean;
    Matrix<size> by_state;
    Matrix<size, draws> by_noise;
  };

  template <class Number>
  static FieldsOf<M, Number> fields(const auto& x) {
    FieldsOf<M, Number> numbers;
    for (int d = 0; d < size; ++d) numbers[d] = x[d];
    return numbers;
  }

  template <class Number>
  static StateOf<M, Number> variables(const Vector<size>& x) {
    FieldsOf<M, Number> numbers;
    for (int d = 0; d < size; ++d) numbers[d] = Number::variable(x[d], d);
    return bytes_as<StateOf<M, Number>>(numbers);
  }

  auto moved(const StateOf<M, Real>& at, const Control& control, Random<Real>& random) const {
    if constexpr (std::same_as<Control, NoControl>) {
      return model_.move(at, random);
    } else {
      return model_.move(at, control, random);
    }
  }

  static Drawn split(const auto& state, const Random<Real>& random) {
    if (const int needed = random.slots_needed() - size; needed > draws) {
      throw InputError("the model draws noise more than " + std::to_string(draws) +
                       " times in one call; give it `static constexpr int noise_draws = " + std::to_string(needed) +
                       ";`");
    }
    const auto numbers = fields_of<M, Real>(state);
    Drawn drawn;
    for (int d = 0; d < size; ++d) {
      drawn.mean[d] = numbers[d].value;
      for (int k = 0; k < size; ++k) drawn.by_state(d, k) = numbers[d].slopes[k];
      for (int k = 0; k < draws; ++k) drawn.by_noise(d, k) = numbers[d].slopes[size + k];
    }
    return drawn;
  }

  static double plain(double x) { return x; }
  static double plain(const DualNumber auto& x) { return x.plain(); }

  template <class Mean, class Sd>
  static auto as_array(const Normal<Mean, Sd>& normal) {
    return std::array{normal};
  }
  static auto as_array(const auto& normals) { return normals; }

  M model_;
};

/// What it returns is valid until the next call.
class LinearEquations {
 public:
  static constexpr int size = Eigen::Dynamic;
  using State = Eigen::VectorXd;
  using Control = Eigen::VectorXd;
  using Measurement = Eigen::VectorXd;

  explicit LinearEquations(const LinearSystem& system);

  const LinearSystem& model() const { return system_; }
  static State state(const State& x) { return x; }
  void wrap(State& /*x*/) const {}

  Start start() const;
  const LocalMove<size>& move(const State& x, const Control& control);
  /// Correlated readings are mixed into independent ones of the same joint density.
  const LocalReadings<size, size>& read(const State& x, const Measurement& measurement);
  double log_likelihood(const State& x, const Measurement& measurement);

 private:
  void decorrelate(const Measurement& measurement);

  LinearSystem system_;
  LocalMove<size> move_;
  LocalReadings<size, size> readings_;
  Measurement prepared_for_;  ///< A measurement with the gaps for which the readings were decorrelated.
  Eigen::MatrixXd shares_;    ///< Below the diagonal: how much of each independent reading is in each later one.
};

template <bool OnlyLinear>
class Equations<LinearSystem, OnlyLinear> : public LinearEquations {
  using LinearEquations::LinearEquations;
};

template <class M>
using EstimateOf = ExactEstimate<typename Equations<M>::State, Equations<M>::size>;

template <class M>
std::vector<EstimateOf<M>> estimates_of(const std::vector<Gaussian>& beliefs, double log_evidence) {
  std::vector<EstimateOf<M>> estimates;
  estimates.reserve(beliefs.size());
  for (const auto& [mean, covariance] : beliefs) {
    estimates.push_back({Equations<M>::state(mean), covariance, log_evidence});
  }
  return estimates;
}

/// Whether a step may leave out the control.
template <class M>
concept MayLackControl = std::same_as<M, LinearSystem> || std::same_as<ControlOf<M>, NoControl>;

}  // namespace filters
}  // namespace myriad
