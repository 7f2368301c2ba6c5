#include "arrays.hpp"

#include <fmt/format.h>

#include <cstring>

#include "myriad/error.hpp"

namespace myriad::python {
namespace {

/// How NumPy and the buffer protocol name the type.
template <class T>
constexpr const char* type_code = std::is_same_v<T, double>         ? "d"
                                  : std::is_same_v<T, float>        ? "f"
                                  : std::is_same_v<T, std::uint8_t> ? "B"
                                                                    : "l";

/// An object's memory, if it has any that lies row by row.
struct Memory : Py_buffer {
  explicit Memory(nb::handle owner) : Py_buffer{} {
    if (PyObject_GetBuffer(owner.ptr(), this, PyBUF_C_CONTIGUOUS | PyBUF_FORMAT) != 0) PyErr_Clear();
  }
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory() { PyBuffer_Release(this); }
};

std::string describe(const Shape& shape) {
  std::string text;
  for (const std::size_t size : shape) text += (size == any_size ? "any" : std::to_string(size)) + ", ";
  return shape.empty() ? "()" : "(" + text.substr(0, text.size() - (shape.size() == 1 ? 1 : 2)) + ")";
}

void check_shape(const Shape& given, std::string_view name, std::initializer_list<Shape> shapes) {
  const auto fits = [](std::size_t size, std::size_t wanted) { return wanted == any_size || size == wanted; };
  if (std::ranges::any_of(shapes, [&](const Shape& shape) { return std::ranges::equal(given, shape, fits); })) return;
  std::string wanted;
  for (const Shape& shape : shapes) {
    wanted += wanted.empty() ? "" : " or ";
    wanted += shape.empty() ? "one number" : "an array of shape " + describe(shape);
  }
  throw InputError(fmt::format("{} has shape {}; give {}", name, describe(given), wanted));
}

template <class T>
bool copy_if_exact(nb::handle value, Array<T>& array) {
  if (PyObject_CheckBuffer(value.ptr()) == 0) return false;
  const Memory memory(value);
  if (memory.obj == nullptr || std::strcmp(memory.format, type_code<T>) != 0) return false;
  if (reinterpret_cast<std::uintptr_t>(memory.buf) % alignof(T) != 0) return false;
  const auto* values = static_cast<const T*>(memory.buf);
  array.values.assign(values, values + memory.len / memory.itemsize);
  array.shape.assign(memory.shape, memory.shape + memory.ndim);
  return true;
}

/// Python's own numbers, alone or in a list, are quicker to read without NumPy.
template <class T>
bool copy_if_plain(nb::handle value, Array<T>& array) {
  const auto append = [&](nb::handle item) {
    const bool is_plain = PyLong_CheckExact(item.ptr()) || (std::is_floating_point_v<T> && PyFloat_Check(item.ptr()));
    return is_plain && nb::try_cast(item, array.values.emplace_back());
  };
  if (!PyList_CheckExact(value.ptr()) && !PyTuple_CheckExact(value.ptr())) return append(value);
  for (const nb::handle item : value)
    if (!append(item)) return false;
  array.shape = {array.values.size()};
  return true;
}

}  // namespace

template <class T>
Array<T> read_array(nb::handle value, std::string_view name, std::initializer_list<Shape> shapes) {
  Array<T> array;
  if (!copy_if_plain(value, array) && (nb::hasattr(value, "mask") || !copy_if_exact(value, array))) {
    const nb::object as_array = nb::module_::import_("myriad._arrays").attr("as_array");
    if (!copy_if_exact(as_array(value, to_str(name), type_code<T>), array)) throw nb::type_error("unreadable array");
  }
  check_shape(array.shape, name, shapes);
  return array;
}

template <class T>
NumpyArray<T> to_numpy(const T* values, const Shape& shape) {
  static const nb::handle empty = nb::object(nb::module_::import_("numpy").attr("empty")).release();
  nb::list sizes;
  for (const std::size_t size : shape) sizes.append(size);
  nb::object array = empty(sizes, type_code<T>);
  const Memory memory(array);
  std::copy_n(values, memory.len / sizeof(T), static_cast<T*>(memory.buf));
  return array;
}

template Array<double> read_array(nb::handle, std::string_view, std::initializer_list<Shape>);
template Array<float> read_array(nb::handle, std::string_view, std::initializer_list<Shape>);
template Array<std::int64_t> read_array(nb::handle, std::string_view, std::initializer_list<Shape>);
template Array<std::uint8_t> read_array(nb::handle, std::string_view, std::initializer_list<Shape>);
template NumpyArray<double> to_numpy(const double*, const Shape&);
template NumpyArray<float> to_numpy(const float*, const Shape&);
template NumpyArray<std::int64_t> to_numpy(const std::int64_t*, const Shape&);
template NumpyArray<std::uint8_t> to_numpy(const std::uint8_t*, const Shape&);

}  // namespace myriad::python
