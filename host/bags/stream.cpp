#include "bags/stream.hpp"

#include <fmt/core.h>

namespace myriad {
namespace {

// Small, so that little of a camera frame is read before it is found to be unwanted.
constexpr std::uint64_t read_ahead = 32 << 10;

}  // namespace

Bytes Stream::peek(std::uint64_t count) {
  const std::uint64_t before_fence = fence_ - offset_;
  count = std::min(count, before_fence);
  while (ahead_.size() < count) {
    const std::size_t held = ahead_.size();
    const std::size_t goal = std::max(count, read_ahead);
    const std::size_t trusted = std::min(goal, std::max(2 * held, read_ahead));
    if (buffer_.size() < trusted) {
      std::vector<std::byte> larger(trusted);
      std::copy(ahead_.begin(), ahead_.end(), larger.begin());
      buffer_ = std::move(larger);
    } else if (held > 0 && ahead_.data() != buffer_.data()) {
      std::memmove(buffer_.data(), ahead_.data(), held);
    }
    ahead_ = {buffer_.data(), held};
    const std::size_t fetched = fetch(std::span(buffer_).first(std::min(goal, buffer_.size())).subspan(held));
    if (fetched == 0) break;
    ahead_ = {buffer_.data(), held + fetched};
  }
  return ahead_.first(std::min(ahead_.size(), before_fence));
}

Bytes Stream::take(std::uint64_t count) {
  check_fence(count);
  if (count > max_record_bytes) {
    throw Malformed(fmt::format("a record of {} bytes is over the limit of {} MiB", count, max_record_bytes >> 20));
  }
  const Bytes bytes = peek(count);
  if (bytes.size() < count) throw Malformed("a record is cut off");
  ahead_ = ahead_.subspan(count);
  offset_ += count;
  return bytes.first(count);
}

void Stream::skip(std::uint64_t count) {
  check_fence(count);
  while (count > 0) {
    std::uint64_t step = ahead_.empty() ? leap(count) : 0;
    if (step == 0) {
      step = std::min(count, peek(1).size());
      if (step == 0) throw Malformed("a record is cut off");
      ahead_ = ahead_.subspan(step);
    }
    offset_ += step;
    count -= step;
  }
}

void Stream::restart_at(std::uint64_t offset) {
  ahead_ = {};
  offset_ = offset;
}

void Stream::check_fence(std::uint64_t count) const {
  if (count > fence_ - offset_) throw Malformed("a record is longer than what holds it");
}

FileStream::FileStream(const std::filesystem::path& file) {
  file_.pubsetbuf(nullptr, 0);
  std::error_code error;
  size_ = file_size(file, error);
  if (!error && file_.open(file, std::ios::in | std::ios::binary) == nullptr) error = {errno, std::generic_category()};
  if (error) throw Malformed("cannot be read (" + error.message() + ")");
}

void FileStream::seek(std::uint64_t offset) {
  if (offset > size_) throw Malformed("an offset is past the end");
  position_ = 0;
  restart_at(leap(offset));
}

std::size_t FileStream::fetch(std::span<std::byte> room) try {
  const std::size_t count = file_.sgetn(reinterpret_cast<char*>(room.data()), std::min(room.size(), size_ - position_));
  position_ += count;
  return count;
} catch (const std::ios::failure& failure) {
  throw Malformed(failure.code().message());
}

std::uint64_t FileStream::leap(std::uint64_t count) {
  count = std::min(count, size_ - position_);
  position_ += count;
  file_.pubseekpos(position_);
  return count;
}

}  // namespace myriad
