// An articulated body seen by several cameras, after Deutscher and Reid (2005).
#pragma once
#include <cstdint>

#include "myriad/model.hpp"
#include "myriad/models/body/kinematics.hpp"
#include "myriad/models/body/scoring.hpp"

namespace myriad::body {

/// Turns a particle into a pose. Particles live where the cost is about equally steep every way, so that simple noise
/// moves them well: a step along one axis may turn the trunk, and turn the limbs back to where they were seen.
struct Chart {
  State<float> centre;
  Span<float> basis;                   ///< A lower triangle, row by row.
  FieldIndex first_used[field_count];  ///< Before this column, a row is zero.

  template <class Real>
  MYRIAD_FN State<Real> operator()(const State<Real>& particle) const {
    State<Real> state;
    const float* row = basis.data;
    for (int i = 0; i < field_count; row += ++i) {
      state.field[i] = centre.field[i] + weighted_sum(row, particle.field, first_used[i], i + 1);
    }
    return state;
  }
};

/// Spreads the cloud for a new run of annealing.
struct Scatter {
  State<float> last_mean;
  float kept;  ///< How much of a particle's offset from `last_mean` it keeps.
};

/// Two capsules that must not pass through each other.
struct Contact {
  std::uint8_t first, second;
};

/// What is asked of one field, whatever the images show.
struct Habit {
  float low, high;
  float target, pull;
};

struct Evidence {
  Sights sights;
  Span<Contact> contacts;
  Span<Habit> habits;  ///< One for each field.
  float overlap_weight;
};

template <class Real>
MYRIAD_FN Real cost_of(const Rig& rig, const State<Real>& state, const Evidence& evidence) {
  constexpr float past_limit = 50000;
  Real cost(0);
  for (int d = 0; d < field_count; ++d) {
    const Habit& habit = evidence.habits[d];
    const Real x = state.field[d];
    cost += habit.pull * square(x - habit.target) + past_limit * square(x - min(max(x, habit.low), habit.high));
  }
  Figure<Real> figure;
  place(rig, state, figure);
  for (std::uint32_t i = 0; i < evidence.contacts.size; ++i) {
    constexpr float give = 0.03F;  // Flesh and clothes yield this far, in metres.
    const Contact& contact = evidence.contacts[i];
    cost += evidence.overlap_weight * square(min(clearance(rig, figure, contact.first, contact.second) + give, 0.0F));
  }
  for (std::uint32_t v = 0; v < evidence.sights.views.size; ++v) {
    cost += cost_of(rig, figure, evidence.sights, evidence.sights.views[v]);
  }
  return cost;
}

struct Body {
  using Control = Scatter;
  using Measurement = Evidence;

  Rig rig;
  Chart chart;

  /// A body has no belief of its own: a `Scatter` that keeps nothing starts it.
  MYRIAD_FN State<float> initial(auto& /*random*/) const { return {}; }

  template <class Real>
  MYRIAD_FN State<Real> move(State<Real> state, const Scatter& scatter, Random<Real>& random) const {
    for (int d = 0; d < field_count; ++d) {
      state.field[d] = scatter.kept * (state.field[d] - scatter.last_mean.field[d]) + random.normal();
    }
    return state;
  }

  template <class Real>
  MYRIAD_FN Real log_likelihood(const State<Real>& particle, const Evidence& evidence) const {
    return -cost_of(rig, chart(particle), evidence);
  }
};

}  // namespace myriad::body
