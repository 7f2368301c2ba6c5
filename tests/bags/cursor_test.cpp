#include "bags/cursor.hpp"

#include <gtest/gtest.h>

namespace myriad {
namespace {

TEST(Cursor, ReadsEitherByteOrderAndStopsAtTheEnd) {
  const std::array<std::uint8_t, 7> raw{2, 0, 0, 0, 'h', 'i', 9};
  const Bytes bytes = as_bytes(std::span(raw));

  Cursor little(bytes);
  EXPECT_EQ(as_text(little.counted()), "hi");
  EXPECT_THROW(little.read<std::uint16_t>(), Malformed);
  EXPECT_THROW(little.take(UINT64_MAX), Malformed);
  EXPECT_EQ(little.read<std::uint8_t>(), 9);

  EXPECT_EQ(Cursor(bytes, std::endian::big).read<std::uint32_t>(), 0x02000000U);
}

}  // namespace
}  // namespace myriad
