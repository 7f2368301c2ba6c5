#pragma once
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <stdexcept>
#include <string_view>

namespace myriad {

using Bytes = std::span<const std::byte>;

inline std::string_view as_text(Bytes bytes) { return {reinterpret_cast<const char*>(bytes.data()), bytes.size()}; }

/// Bytes that are not what their format says. Whoever knows the place turns it into a warning or an InputError.
class Malformed : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Reads numbers and runs of bytes from a buffer, and throws Malformed rather than pass its end.
class Cursor {
 public:
  explicit Cursor(Bytes bytes, std::endian order = std::endian::little) : bytes_(bytes), order_(order) {}

  std::size_t offset() const { return offset_; }
  std::size_t left() const { return bytes_.size() - offset_; }

  Bytes take(std::uint64_t count) {
    if (count > left()) throw Malformed("a field runs past the end of its record");
    offset_ += count;
    return bytes_.subspan(offset_ - count, count);
  }

  template <class Number>
  Number read() {
    std::array<std::byte, sizeof(Number)> raw;
    std::memcpy(raw.data(), take(raw.size()).data(), raw.size());
    if (order_ != std::endian::native) std::reverse(raw.begin(), raw.end());
    return std::bit_cast<Number>(raw);
  }

  /// A 32-bit length and that many bytes.
  Bytes counted() { return take(read<std::uint32_t>()); }

 private:
  Bytes bytes_;
  std::endian order_;
  std::size_t offset_ = 0;
};

}  // namespace myriad
