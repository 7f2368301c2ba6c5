#pragma once
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <vector>

#include "bags/cursor.hpp"

namespace myriad {

/// Bytes read forwards through a buffer, which grows only as bytes really arrive. What it hands out is valid until it
/// is next used.
class Stream {
 public:
  static constexpr std::uint64_t max_record_bytes = 64 << 20;
  static constexpr std::uint64_t no_fence = UINT64_MAX;

  explicit Stream(Bytes first = {}) : ahead_(first) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  std::uint64_t offset() const { return offset_; }
  bool at_end() { return peek(1).empty(); }

  /// What comes next: `count` bytes or more, or all that is left.
  Bytes peek(std::uint64_t count);

  /// These throw Malformed rather than pass the end.
  Bytes take(std::uint64_t count);
  void skip(std::uint64_t count);
  template <class Number>
  Number read() {
    return Cursor(take(sizeof(Number))).read<Number>();
  }

  /// Makes the stream seem to end at an offset, which must not be behind it.
  void fence_at(std::uint64_t offset) { fence_ = offset; }

 protected:
  /// Drops what was fetched, and counts on from `offset`.
  void restart_at(std::uint64_t offset);

 private:
  /// Fills some of `room`; none at the end.
  virtual std::size_t fetch(std::span<std::byte> /*room*/) { return 0; }

  /// Passes over up to `count` bytes that are not yet fetched, if that can be done unread. Returns how many.
  virtual std::uint64_t leap(std::uint64_t /*count*/) { return 0; }

  void check_fence(std::uint64_t count) const;

  std::vector<std::byte> buffer_;
  Bytes ahead_;
  std::uint64_t offset_ = 0, fence_ = no_fence;
};

class FileStream : public Stream {
 public:
  explicit FileStream(const std::filesystem::path& file);

  std::uint64_t size() const { return size_; }
  void seek(std::uint64_t offset);

 private:
  std::size_t fetch(std::span<std::byte> room) override;
  std::uint64_t leap(std::uint64_t count) override;

  std::filebuf file_;
  std::uint64_t size_ = 0, position_ = 0;
};

}  // namespace myriad
