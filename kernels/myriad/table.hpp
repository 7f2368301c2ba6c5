// Look-ups for models. The data lives in a `Buffer` on the filter's back end; these are views of it.
#pragma once
#include <cstddef>
#include <cstdint>

#include "myriad/numbers.hpp"

namespace myriad {

/// `x` rounded down to an index. Whatever is out of range, NaN too, gives 0 or `last`.
MYRIAD_FN std::uint32_t index_within(float x, std::uint32_t last) {
#ifdef __CUDA_ARCH__
  return ::min(__float2uint_rz(x), last);
#else
  if (x >= static_cast<float>(last)) return last;
  return x > 0 ? static_cast<std::uint32_t>(x) : 0;
#endif
}

#ifndef __CUDACC__
inline auto index_within(Lanes x, std::uint32_t last) {
  using Indices = xsimd::batch<std::uint32_t>;
  return xsimd::min(bytes_as<Indices>(xsimd::to_int(x)), Indices(last));
}
#endif

/// A run of values.
template <class T>
struct Span {
  const T* data = nullptr;
  std::uint32_t size = 0;

  MYRIAD_FN const T& operator[](std::uint32_t i) const { return data[i]; }
};

/// The value at `position`, rounded down and kept inside `values`, which must not be empty.
template <class Real>
MYRIAD_FN Real look_up(Span<float> values, Real position) {
  const auto positions = to_lanes(position);
  return from_lanes<Real>([&](int lane) { return values[index_within(positions[lane], values.size - 1)]; });
}

/// A grid of bytes, read at the cell that a point falls in. A point off the grid reads some cell of its rim.
///
/// Bands of eight rows are stored column by column, so that a cache line holds a compact patch: neighbouring
/// particles then read the same lines.
struct LookupTable {
  const std::uint8_t* cells = nullptr;
  std::uint32_t width = 0, height = 0;

  MYRIAD_FN std::size_t bytes() const { return std::size_t{width} * 8 * ((height + 7) / 8); }

  template <class Index>
  MYRIAD_FN Index offset(Index column, Index row) const {
    return row + (column << 3) + (row >> 3) * Index(8 * width - 8);
  }

  template <class Real>
  MYRIAD_FN auto offset(Vec2<Real> point) const {
    return offset(index_within(point.x, width - 1), index_within(point.y, height - 1));
  }

  template <class Real>
  MYRIAD_FN Real at(Vec2<Real> point) const {
    const auto offsets = bytes_as<std::array<std::uint32_t, lane_count<Real>>>(offset(point));
    return from_lanes<Real>([&](int lane) { return static_cast<float>(cells[offsets[lane]]); });
  }

  /// The sum of the cells at `point_at(0)` to `point_at(count - 1)`.
  MYRIAD_FN auto sum(std::uint32_t count, auto point_at) const {
    using Real = decltype(point_at(0).x);
    std::uint32_t sums[lane_count<Real>] = {};
    if constexpr (lane_count<Real> == 1) {
#ifdef __CUDA_ARCH__
#pragma unroll 8
#endif
      for (std::uint32_t i = 0; i < count; ++i) sums[0] += cells[offset(point_at(i))];
    } else {
      // Offsets pass through memory to plain loads, which beat the gather instruction. The loads run some points
      // behind, so that they never wait for the vector unit and both stay busy.
      constexpr std::uint32_t ring = 8;
      alignas(Real) std::uint32_t offsets[ring][lane_count<Real>];
      const auto place = [&](std::uint32_t i) { offset(point_at(i)).store_aligned(offsets[i % ring]); };
      const std::uint32_t lead = min(ring - 1, count);
      for (std::uint32_t i = 0; i < lead; ++i) place(i);
      for (std::uint32_t i = lead; i < count; ++i) {
        place(i);
        add_cells(offsets[(i + 1) % ring], sums);
      }
      for (std::uint32_t i = count - lead; i < count; ++i) add_cells(offsets[i % ring], sums);
    }
    return from_lanes<Real>([&](int lane) { return static_cast<float>(sums[lane]); });
  }

 private:
  template <int Count>
  void add_cells(const std::uint32_t (&offsets)[Count], std::uint32_t (&sums)[Count]) const {
    for (int lane = 0; lane < Count; ++lane) {
      std::uint32_t cell = cells[offsets[lane]];
      asm("" : "+r"(cell));  // Keeps the compiler from packing the bytes back into a vector.
      sums[lane] += cell;
    }
  }
};

}  // namespace myriad
