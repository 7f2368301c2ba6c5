#include "bags/chunked_file.hpp"

#include <fmt/core.h>
#include <zlib.h>

namespace myriad {

ChunkedFile::ChunkedFile(std::unique_ptr<FileBytes> bytes, Ledger& ledger)
    : StorageFile(std::move(bytes), ledger),
      file_(this->bytes().stream()),
      unpacker_(ledger.allowance()),
      messages_(ledger.order()) {}

std::optional<BagMessage> ChunkedFile::next() {
  try {
    while (!finished_ && !has_message_due()) step();
  } catch (const Malformed& fault) {
    fault_ = fmt::format("{}, after byte {}", fault.what(), record_start_);
    finished_ = true;
  }
  if (!messages_.empty()) return messages_.take();
  if (!fault_.empty()) throw Malformed(fault_);
  return std::nullopt;
}

bool ChunkedFile::has_message_due() const {
  if (messages_.is_full()) return true;
  if (messages_.empty() || chunk_ != nullptr) return false;
  return visited_ == route_.size() || messages_.earliest() <= route_[visited_].first_time;
}

void ChunkedFile::step() {
  try {
    if (chunk_ == nullptr) return step_in_file();
    if (!chunk_->at_end()) return read_record(*chunk_);
  } catch (const Malformed& fault) {
    if (chunk_ == nullptr) throw;
    leave_chunk();  // Throws if the fault is that the file is cut off.
    ledger().lose(bytes().place(), fmt::format("the chunk at byte {} is damaged ({}); reading goes on after it",
                                               record_start_, fault.what()));
    return;
  }
  leave_chunk();
}

void ChunkedFile::step_in_file() {
  if (!route_.empty()) {
    finished_ = visited_ == route_.size();
    if (finished_) return;
    bytes().seekable()->seek(route_[visited_++].offset);
  }
  record_start_ = file_.offset();
  if (!file_.at_end()) return read_record(file_);
  if (!may_end_at(record_start_)) throw Malformed("its recorder did not close it");
  finished_ = true;
}

void ChunkedFile::read_index(std::uint64_t offset, std::uint64_t chunks) {
  FileStream* file = bytes().seekable();
  if (file == nullptr || offset < file->offset()) return;
  const std::uint64_t first_record = file->offset();
  in_index_ = true;
  try {
    for (file->seek(offset); !finished_ && !file->at_end();) read_record(*file);
  } catch (const Malformed&) {  // A straight read needs no index, and will come upon the damage itself.
    route_.clear();
  }
  in_index_ = finished_ = false;
  file->seek(first_record);

  // Programs that convert or add to a recording often write one topic after another.
  std::ranges::sort(route_, {}, &IndexEntry::offset);
  const auto repeated = [](const IndexEntry& a, const IndexEntry& b) { return a.offset == b.offset; };
  const auto overlap = [](const IndexEntry& a, const IndexEntry& b) { return b.first_time < a.last_time; };
  const auto anywhere = [&](auto is_so) { return std::ranges::adjacent_find(route_, is_so) != route_.end(); };
  const bool sound = has_channels() && route_.size() >= chunks && !anywhere(repeated);
  if (!sound || !anywhere(overlap) || ledger().order() == MessageOrder::as_stored) route_ = std::vector<IndexEntry>();
  std::ranges::stable_sort(route_, {}, &IndexEntry::first_time);
}

void ChunkedFile::on_index_entry(const IndexEntry& entry) {
  if (in_index_) route_.push_back(entry);
}

void ChunkedFile::on_message(std::int64_t channel, std::int64_t recorded, Stream& records, std::uint64_t size) {
  if (in_index_) throw Malformed("the index holds a message");
  if (wants(channel)) {
    const Bytes payload = records.take(size);
    messages_.add(count_message(channel), recorded, payload);
  } else {
    records.skip(size);
    count_message(channel);
  }
}

void ChunkedFile::on_chunk(const Chunk& chunk) {
  if (in_index_ || chunk_ != nullptr) throw Malformed("a chunk is out of place");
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
  has_packed_chunks_ = true;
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
