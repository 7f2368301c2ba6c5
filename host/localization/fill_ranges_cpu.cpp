#include "localization/fill_ranges.hpp"
#include "myriad/engine/threads.hpp"

namespace myriad {
namespace {

/// Its arguments are copies, so that the compiler knows that no store changes them.
[[gnu::flatten]] void fill_heading(const RangeTable table, const WallGaps gaps, std::uint32_t heading) {
  for (std::uint32_t line = 0; line < table.lines(); ++line) table.fill(gaps, heading, line);
}

}  // namespace

void fill_ranges_on_cpu(const RangeTable& table, const WallGaps& gaps, int threads) {
  engine::parallel_for(threads, table.headings(), [&](std::uint32_t heading) { fill_heading(table, gaps, heading); });
}

}  // namespace myriad
