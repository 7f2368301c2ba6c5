#pragma once
#include <cstdint>
#include <type_traits>
#include <vector>

#include "objects.hpp"

namespace myriad::python {

using ArrayLike = Typed<"numpy.typing.ArrayLike">;
template <class T>
using NumpyArray = std::conditional_t<
    std::is_same_v<T, double>, Typed<"numpy.typing.NDArray[numpy.float64]">,
    std::conditional_t<std::is_same_v<T, float>, Typed<"numpy.typing.NDArray[numpy.float32]">,
                       std::conditional_t<std::is_same_v<T, std::uint8_t>, Typed<"numpy.typing.NDArray[numpy.uint8]">,
                                          Typed<"numpy.typing.NDArray[numpy.int64]">>>>;

using Shape = std::vector<std::size_t>;
inline constexpr std::size_t any_size = SIZE_MAX;

/// Row by row. T is double, float, std::int64_t or std::uint8_t.
template <class T>
struct Array {
  std::vector<T> values;
  Shape shape;
};

/// A copy, which no other thread can change, of whatever NumPy takes for an array of numbers. Throws a TypeError for
/// other types, and an InputError unless it has one of the shapes, as in `read_array<float>(x, "x", {{any_size, 3}})`.
template <class T>
Array<T> read_array(nb::handle value, std::string_view name, std::initializer_list<Shape> shapes);

template <class T>
T read_number(nb::handle value, std::string_view name) {
  return read_array<T>(value, name, {Shape{}}).values[0];
}

/// A new array with a copy of the values.
template <class T>
NumpyArray<T> to_numpy(const T* values, const Shape& shape);

}  // namespace myriad::python
