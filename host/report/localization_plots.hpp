#pragma once
#include <vector>

#include "report/localization_history.hpp"
#include "report/page.hpp"

namespace myriad {

/// Error (given a reference), fit, uncertainty, particle count and update time, for a run of one scan or more.
std::vector<Figure> localization_plots(const LocalizationHistory& history, const std::deque<Comparison>& comparisons);

}  // namespace myriad
