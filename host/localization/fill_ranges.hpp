// The loops that fill a table of ranges, on the device that holds it and its gaps.
#pragma once
#include "myriad/models/lidar/range_table.hpp"

namespace myriad {

void fill_ranges_on_cpu(const RangeTable& table, const WallGaps& gaps, int threads);

/// Returns once the work is queued. Only CUDA builds define it.
void fill_ranges_on_gpu(const RangeTable& table, const WallGaps& gaps);

}  // namespace myriad
