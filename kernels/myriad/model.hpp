// What the engine asks of a model. A model's own header needs to include only this one.
#pragma once
#include <array>
#include <concepts>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "myriad/dual.hpp"
#include "myriad/numbers.hpp"
#include "myriad/random.hpp"
#include "myriad/random_lanes.hpp"
#include "myriad/table.hpp"

namespace myriad {

/// The control of a model that declares none.
struct NoControl {};

namespace detail {
template <class M>
struct Control : std::type_identity<NoControl> {};
template <class M>
requires requires { typename M::Control; }
struct Control<M> : std::type_identity<typename M::Control> {};

/// `Pose<float>` on another number type. A state that is no such template stays as it is.
template <class State, class Real>
struct Rebind : std::type_identity<State> {};
template <template <class> class State, class Real>
struct Rebind<State<float>, Real> : std::type_identity<State<Real>> {};

/// Braces refuse to narrow, so this holds only where every field is a float.
template <class State, std::size_t... Field>
constexpr bool is_floats(std::index_sequence<Field...> /*fields*/) {
  return requires(float number) { State{(static_cast<void>(Field), number)...}; };
}
}  // namespace detail

template <class M, class Real = float>
using StateOf =
    typename detail::Rebind<decltype(std::declval<const M&>().initial(std::declval<Random<float>&>())), Real>::type;

template <class M>
using ControlOf = typename detail::Control<M>::type;

template <class M>
inline constexpr int dimension = sizeof(StateOf<M>) / sizeof(float);

// Each requirement has a name of its own, so that the compiler's message says which one a model misses.

/// `State initial(random) const` draws from the belief before the first step.
template <class M, class Real = float>
concept HasConstInitialTakingRandom = requires(const M& model, Random<Real>& random) {
  model.initial(random);
};

template <class M>
concept StateIsStructOfFloats = std::is_aggregate_v<StateOf<M>> && std::is_trivially_copyable_v<StateOf<M>> &&
    (sizeof(StateOf<M>) % sizeof(float) == 0 &&
     detail::is_floats<StateOf<M>>(std::make_index_sequence<dimension<M>>()));

/// `State move(state, control, random) const` draws the next state. A model without `using Control` leaves it out.
template <class M, class Real = float>
concept HasConstMoveReturningState = (std::same_as<ControlOf<M>, NoControl> &&
                                      requires(const M& model, StateOf<M, Real> state, Random<Real>& random) {
                                        { model.move(state, random) } -> std::same_as<StateOf<M, Real>>;
                                      }) ||
                                     requires(const M& model, StateOf<M, Real> state,
                                              const typename M::Control& control, Random<Real>& random) {
  { model.move(state, control, random) } -> std::same_as<StateOf<M, Real>>;
};

/// A reading that is Gaussian about `mean`.
template <class Real, class Sd = float>
struct Normal {
  Real mean;
  Sd sd;
  bool is_angle = false;  ///< Then its misses are taken within half a turn.
};
template <class Real, class Sd, class... Rest>
Normal(Real, Sd, Rest...) -> Normal<Real, Sd>;

/// The log density of a reading. NaN stands for a missing one, which says nothing.
template <class Real, class Sd>
MYRIAD_FN Real log_density(const Normal<Real, Sd>& expected, float reading) {
  if (std::isnan(reading)) return Real(0);
  const Real miss = reading - expected.mean;
  return log_normal(expected.is_angle ? Real(wrap_angle(miss)) : miss, 0.0F, expected.sd);
}

/// The same for independent readings, which are a struct or an array of as many floats.
template <class Real, class Sd, std::size_t Count>
MYRIAD_FN Real log_density(const std::array<Normal<Real, Sd>, Count>& expected, const auto& readings) {
  const auto values = bytes_as<std::array<float, Count>>(readings);
  Real sum(0);
  for (std::size_t k = 0; k < Count; ++k) sum += log_density(expected[k], values[k]);
  return sum;
}

template <class M>
concept DeclaresMeasurementType = requires {
  typename M::Measurement;
};

/// `Real log_likelihood(state, measurement) const` is the natural log of the measurement's density.
template <class M, class Real = float>
concept HasConstLogLikelihood = requires(const M& model, StateOf<M, Real> state, const typename M::Measurement& z) {
  { model.log_likelihood(state, z) } -> std::convertible_to<Real>;
};

/// In its place, `expect(state) const` may give the `Normal` that a state would read, or a `std::array` of them. Only
/// such a model serves the Gaussian filters too.
template <class M, class Real = float>
concept HasConstExpectReturningNormals =
    !HasConstLogLikelihood<M> && requires(const M& model, StateOf<M, Real> state, const typename M::Measurement& z) {
  log_density(model.expect(state), z);
};

template <class M, class Real = float>
concept WeighsMeasurements = HasConstLogLikelihood<M, Real> || HasConstExpectReturningNormals<M, Real>;

/// The model and its inputs travel to the GPU as bytes, so they hold a `Span` or a `LookupTable`, never a container.
template <class M>
concept ModelAndInputsArePlainValues = std::is_trivially_copyable_v<M> && std::is_trivially_copyable_v<ControlOf<M>> &&
    std::is_trivially_copyable_v<typename M::Measurement> && std::default_initializable<ControlOf<M>> &&
    std::default_initializable<typename M::Measurement>;

template <class M>
concept Model = HasConstInitialTakingRandom<M> && StateIsStructOfFloats<M> && HasConstMoveReturningState<M> &&
    DeclaresMeasurementType<M> && WeighsMeasurements<M> && ModelAndInputsArePlainValues<M>;

/// Whether a model is written for any number type, and so runs on this one.
template <class M, class Real>
concept RunsOn =
    (sizeof(StateOf<M, Real>) == dimension<M> * sizeof(Real)) &&
    HasConstInitialTakingRandom<M, Real>&& HasConstMoveReturningState<M, Real>&& WeighsMeasurements<M, Real>;

/// A state as the engine sees it.
template <class M, class Real = float>
using FieldsOf = std::array<Real, dimension<M>>;

template <class M, class Real, class State>
MYRIAD_FN FieldsOf<M, Real> fields_of(const State& state) {
  // A state that draws no noise, such as a known start, is the same floats in every lane.
  using Number = std::conditional_t<sizeof(State) == sizeof(FieldsOf<M>), float, Real>;
  const auto numbers = bytes_as<FieldsOf<M, Number>>(state);
  FieldsOf<M, Real> fields;
  for (int d = 0; d < dimension<M>; ++d) fields[d] = numbers[d];
  return fields;
}

template <class M>
MYRIAD_FN auto log_likelihood(const M& model, const auto& state, const typename M::Measurement& measurement) {
  if constexpr (HasConstLogLikelihood<M>) {
    return model.log_likelihood(state, measurement);
  } else {
    return log_density(model.expect(state), measurement);
  }
}

/// The state in its usual range. A model with angles has `State wrap(state) const`, which brings them within half a
/// turn of zero; the engine applies it to differences too, and so averages angles rightly.
template <class M, class Real>
MYRIAD_FN FieldsOf<M, Real> wrap(const M& model, const FieldsOf<M, Real>& fields) {
  if constexpr (requires { model.wrap(StateOf<M>{}); }) {
    return fields_of<M, Real>(model.wrap(bytes_as<StateOf<M, Real>>(fields)));
  } else {
    return fields;
  }
}

}  // namespace myriad
