#pragma once
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "myriad/backend.hpp"
#include "myriad/error.hpp"
#include "myriad/table.hpp"

namespace myriad {

template <class T>
std::vector<T> copy_to_host(const Device& device, const T* values, std::size_t count) {
  std::vector<T> copy(count);
  if (count > 0) device.copy(copy.data(), values, count * sizeof(T));
  return copy;
}

/// An array in a device's memory. It keeps its room when it shrinks, so that refilling it allocates nothing.
/// Make it on `filter.device()`: a model on a GPU cannot read the CPU's memory.
template <class T>
class Buffer {
 public:
  explicit Buffer(const Device& device) : memory_(nullptr, Release{&device}) {}
  Buffer(const Device& device, std::span<const T> values) : Buffer(device) { assign(values); }

  /// Makes room for `size` values. The old ones are lost if it has to grow.
  T* resize(std::size_t size) {
    if (size > capacity()) {
      memory_.reset();
      size_ = 0;
      memory_.reset(static_cast<T*>(device().allocate(size * sizeof(T))));
      if (!memory_) throw OutOfMemory("out of memory on " + device().name() + "; use fewer particles or a smaller map");
      capacity_ = size;
    }
    size_ = size;
    return memory_.get();
  }

  void assign(std::span<const T> values) {
    T* const room = resize(values.size());
    if (!values.empty()) device().copy(room, values.data(), values.size_bytes());
  }

  /// What a model or a measurement holds. It is valid until the buffer grows or goes.
  Span<T> span() const { return {memory_.get(), static_cast<std::uint32_t>(size_)}; }

  T* data() { return memory_.get(); }
  std::size_t capacity() const { return memory_ ? capacity_ : 0; }
  const Device& device() const { return *memory_.get_deleter().device; }

 private:
  struct Release {
    const Device* device;
    void operator()(T* memory) const { device->release(memory); }
  };

  std::unique_ptr<T, Release> memory_;
  std::size_t size_ = 0, capacity_ = 0;
};

/// The cells of a `LookupTable`. `rows` holds `width` bytes for each row in turn. The rim becomes `outside`, which
/// points off the grid read.
std::vector<std::uint8_t> table_cells(std::span<const std::uint8_t> rows, std::uint32_t width, std::uint8_t outside);

/// Owns a `LookupTable` in a device's memory.
class TableBuffer {
 public:
  /// The arguments are those of `table_cells`.
  TableBuffer(const Device& device, std::span<const std::uint8_t> rows, std::uint32_t width, std::uint8_t outside);

  const LookupTable& table() const { return table_; }

 private:
  Buffer<std::uint8_t> cells_;
  LookupTable table_;
};

}  // namespace myriad
