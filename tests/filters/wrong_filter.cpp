// With WRONG defined none of these may compile, and each message must say why.
#ifdef WRONG
#include "../engine/models.hpp"
#include "models.hpp"
#include "myriad/gaussian_filters.hpp"
#include "myriad/grid_filter.hpp"

using WithoutExpect = myriad::ExtendedKalmanFilter<myriad::test::Coasting>;
using OfPlainFloats = myriad::GridFilter<myriad::test::TwoHeadings>;
void nonlinear() { myriad::KalmanFilter(myriad::test::Rover{}).predict(1); }
#endif
