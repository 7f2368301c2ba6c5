#include <vector>

#include "myriad/buffer.hpp"

namespace myriad {

std::vector<std::uint8_t> table_cells(std::span<const std::uint8_t> rows, std::uint32_t width, std::uint8_t outside) {
  if (width == 0 || rows.empty() || rows.size() % width != 0 || rows.size() > INT32_MAX / 8 * std::size_t{7}) {
    throw InputError("a table needs whole rows, and between 1 and 1.8 billion cells");
  }
  const LookupTable layout{.width = width, .height = static_cast<std::uint32_t>(rows.size() / width)};
  std::vector<std::uint8_t> cells(layout.bytes(), outside);
  for (std::uint32_t row = 1; row + 1 < layout.height; ++row) {
    std::uint8_t* const to = &cells[layout.offset(0U, row)];
    const std::uint8_t* const from = &rows[std::size_t{row} * width];
    for (std::uint32_t column = 1; column + 1 < width; ++column) to[layout.offset(column, 0U)] = from[column];
  }
  return cells;
}

TableBuffer::TableBuffer(const Device& device, std::span<const std::uint8_t> rows, std::uint32_t width,
                         std::uint8_t outside)
    : cells_(device, table_cells(rows, width, outside)),
      table_{cells_.span().data, width, static_cast<std::uint32_t>(rows.size() / width)} {}

}  // namespace myriad
