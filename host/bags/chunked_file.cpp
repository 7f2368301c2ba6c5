#include "bags/chunked_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

namespace myriad {

ChunkedFile::ChunkedFile(std::unique_ptr<FileBytes> bytes, Ledger& ledger)
    : StorageFile(std::move(bytes), ledger), file_(this->bytes().stream()), unpacker_(ledger.allowance()) {}

std::optional<BagMessage> ChunkedFile::next() try {
  while (!finished_) {
    try {
      if (auto message = step()) return message;
    } catch (const Malformed& fault) {
      if (chunk_ == nullptr) throw;
      leave_chunk();
      ledger().lose(bytes().place(), fmt::format("the chunk at byte {} is damaged ({}); reading goes on after it",
                                                 record_start_, fault.what()));
    }
  }
  if (!was_closed()) throw Malformed("its recorder did not close it");
  return std::nullopt;
} catch (const Malformed& fault) {
  throw Malformed(fmt::format("{}, after byte {}", fault.what(), record_start_));
}

std::optional<BagMessage> ChunkedFile::step() {
  if (chunk_ != nullptr) {
    if (!chunk_->at_end()) return read_record(*chunk_);
    leave_chunk();
  }
  record_start_ = file_.offset();
  finished_ = file_.at_end();
  return finished_ ? std::nullopt : read_record(file_);
}

std::optional<BagMessage> ChunkedFile::take_message(std::int64_t channel, std::int64_t recorded, Stream& records,
                                                    std::uint64_t size) {
  if (!wants(channel)) {
    records.skip(size);
    count_message(channel);
    return std::nullopt;
  }
  const Bytes payload = records.take(size);
  return BagMessage{count_message(channel), recorded, payload};
}

void ChunkedFile::enter(const Chunk& chunk) {
  if (chunk_ != nullptr) throw Malformed("it holds another chunk");
  if (chunk.stored_bytes + chunk.trailing_bytes > Stream::no_fence - file_.offset()) {
    throw Malformed("a chunk has an absurd length");
  }
  file_.fence_at(file_.offset() + chunk.stored_bytes);
  chunk_end_ = file_.offset() + chunk.stored_bytes + chunk.trailing_bytes;
  // A plain chunk is read in place and its CRC is not checked, since that would mean reading every camera frame.
  chunk_ = chunk.compression.empty() ? &file_ : &unpacker_;
  if (chunk_ == &unpacker_) unpack(chunk);
}

void ChunkedFile::unpack(const Chunk& chunk) {
  unpacker_.start(chunk.compression, file_, !bytes().is_packed());
  ledger().describe(chunk.compression + " chunks");
  if (chunk.unpacked_bytes > max_chunk_bytes) {
    throw Malformed(fmt::format("it would unpack to {} bytes, over the limit of {} MiB", chunk.unpacked_bytes,
                                max_chunk_bytes >> 20));
  }
  const Bytes records = unpacker_.peek(chunk.unpacked_bytes + 1);
  if (records.size() != chunk.unpacked_bytes) throw Malformed("it does not unpack to its stated size");
  if (chunk.crc != 0 && chunk.crc != crc32_z(0, reinterpret_cast<const Bytef*>(records.data()), records.size())) {
    throw Malformed("its CRC is wrong");
  }
}

void ChunkedFile::leave_chunk() {
  chunk_ = nullptr;
  file_.fence_at(Stream::no_fence);
  file_.skip(chunk_end_ - file_.offset());
}

}  // namespace myriad
