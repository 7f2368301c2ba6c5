// With WRONG defined this must not compile, and the message must name what the model lacks.
#include "myriad/particle_filter.hpp"

struct Level {
  float value;
};

struct Still {
  using Measurement = float;
  Level initial(auto& /*random*/) const { return {}; }
  Level move(Level level, auto& /*random*/) const { return level; }
#ifndef WRONG
  float log_likelihood(Level level, float reading) const { return -myriad::square(reading - level.value); }
#endif
};

using Filter = myriad::ParticleFilter<Still>;
