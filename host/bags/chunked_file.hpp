#pragma once
#include "bags/storage_file.hpp"

namespace myriad {

/// What MCAP and ROS 1 bags share: a run of records, some of which are chunks of further records. A damaged chunk
/// costs only itself.
class ChunkedFile : public StorageFile {
 public:
  static constexpr std::uint64_t max_chunk_bytes = 256 << 20;

  ChunkedFile(std::unique_ptr<FileBytes> bytes, Ledger& ledger);

  std::optional<BagMessage> next() final;
  double progress() const final { return bytes().progress(); }
  bool stores_messages_plainly() const final { return chunk_ != &unpacker_ && !bytes().is_packed(); }

 protected:
  struct Chunk {
    std::string compression;  ///< Empty for none.
    std::uint64_t stored_bytes = 0, unpacked_bytes = 0;
    std::uint64_t trailing_bytes = 0;  ///< From the stored bytes' end to the next record.
    std::uint32_t crc = 0;             ///< Of the unpacked bytes; 0 for none.
  };

  /// Goes on with the records of a chunk, whose stored bytes come next in the file.
  void enter(const Chunk& chunk);

  /// Reads the payload that comes next, or passes over it if it is not wanted.
  std::optional<BagMessage> take_message(std::int64_t channel, std::int64_t recorded, Stream& records,
                                         std::uint64_t size);

  /// Says that the file has no further records.
  void finish() { finished_ = true; }

 private:
  /// Reads or passes over one record, and returns it if it is a wanted message.
  virtual std::optional<BagMessage> read_record(Stream& records) = 0;

  /// Whether the recorder closed the file, asked where its records end.
  virtual bool was_closed() const = 0;

  std::optional<BagMessage> step();
  void unpack(const Chunk& chunk);
  void leave_chunk();

  Stream& file_;
  Unpacker unpacker_;
  Stream* chunk_ = nullptr;  ///< The file itself, fenced, if the chunk is not compressed.
  std::uint64_t record_start_ = 0, chunk_end_ = 0;
  bool finished_ = false;
};

}  // namespace myriad
