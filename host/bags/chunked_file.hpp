#pragma once
#include "bags/storage_file.hpp"
#include "bags/time_order.hpp"

namespace myriad {

/// What MCAP and ROS 1 bags share: a run of records, some of which are chunks of further records, and then an index,
/// unless the recorder was killed. A damaged chunk costs only itself.
class ChunkedFile : public StorageFile {
 public:
  static constexpr std::uint64_t max_chunk_bytes = 256 << 20;

  ChunkedFile(std::unique_ptr<FileBytes> bytes, Ledger& ledger);

  std::optional<BagMessage> next() final;
  bool stores_messages_plainly() const final { return !has_packed_chunks_ && !bytes().is_packed(); }

 protected:
  struct Chunk {
    std::string compression;  ///< Empty for none.
    std::uint64_t stored_bytes = 0, unpacked_bytes = 0;
    std::uint64_t trailing_bytes = 0;  ///< From the stored bytes' end to the next record.
    std::uint32_t crc = 0;             ///< Of the unpacked bytes; 0 for none.
  };

  struct IndexEntry {
    std::int64_t first_time, last_time;
    std::uint64_t offset;
  };

  /// Learns the topics from the records that begin at `offset`, and whether the chunks are in the order of time.
  /// An index that lists fewer than `chunks` is not followed.
  void read_index(std::uint64_t offset, std::uint64_t chunks = 0);

  /// For `read_record` to call. A message's payload, or a chunk's stored bytes, come next.
  void on_message(std::int64_t channel, std::int64_t recorded, Stream& records, std::uint64_t size);
  void on_chunk(const Chunk& chunk);
  void on_index_entry(const IndexEntry& entry);
  void on_footer() { finished_ = true; }

 private:
  /// Reads or passes over one record.
  virtual void read_record(Stream& records) = 0;

  /// Whether a file that ends at `offset`, with no footer, was closed by its recorder.
  virtual bool may_end_at(std::uint64_t offset) const = 0;

  bool has_message_due() const;
  void step();
  void step_in_file();
  void unpack(const Chunk& chunk);
  void leave_chunk();

  Stream& file_;
  Unpacker unpacker_;
  Stream* chunk_ = nullptr;  ///< The file itself, fenced, if the chunk is not compressed.
  std::uint64_t record_start_ = 0, chunk_end_ = 0;
  std::vector<IndexEntry> route_;  ///< The chunks by time, if that is not their order in the file.
  std::size_t visited_ = 0;
  TimeOrder messages_;
  std::string fault_;  ///< What ended the reading early.
  bool in_index_ = false, finished_ = false, has_packed_chunks_ = false;
};

}  // namespace myriad
