#pragma once
#include <ostream>

#include "report/page.hpp"
#include "series/run.hpp"

namespace myriad::series {

/// estimates.csv: a row for each step.
void write_estimates(std::ostream& out, const Run& run);

/// The estimates with their bands, the readings, the warehouse's beliefs on its map, and what was learnt.
void add_report(Page& page, const Run& run);

}  // namespace myriad::series
