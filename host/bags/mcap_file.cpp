// MCAP, as in its specification at mcap.dev/spec.
#include "bags/chunked_file.hpp"

namespace myriad {
namespace {

enum class Opcode : std::uint8_t {
  invalid = 0,
  header = 1,
  footer = 2,
  schema = 3,
  channel = 4,
  message = 5,
  chunk = 6,
  chunk_index = 8
};

class McapFile : public ChunkedFile {
 public:
  McapFile(std::unique_ptr<FileBytes> bytes, Ledger& ledger) : ChunkedFile(std::move(bytes), ledger) {
    Stream& file = this->bytes().stream();
    file.skip(mcap_container.magic.size());
    if (file.read<Opcode>() != Opcode::header) throw Malformed("has no MCAP header");
    Cursor header(file.take(file.read<std::uint64_t>()));
    const std::string_view profile = as_text(header.counted());
    if (profile == "ros1") ledger.describe("ROS 1");
    if (profile == "ros2") ledger.describe("ROS 2");
    ledger.describe("MCAP");
    if (FileStream* seekable = this->bytes().seekable()) read_index(summary_offset(*seekable));
  }

 private:
  void read_record(Stream& records) override {
    const auto opcode = records.read<Opcode>();
    const auto length = records.read<std::uint64_t>();
    switch (opcode) {
      case Opcode::message: read_message(records, length); break;
      case Opcode::schema: read_schema(Cursor(records.take(length))); break;
      case Opcode::channel: read_channel(Cursor(records.take(length))); break;
      case Opcode::chunk: read_chunk(records, length); break;
      case Opcode::chunk_index: read_chunk_index(Cursor(records.take(length))); break;
      case Opcode::footer:
        records.skip(length);
        if (as_text(records.take(mcap_container.magic.size())) != mcap_container.magic) {
          throw Malformed("a footer is not at the end");
        }
        on_footer();
        break;
      case Opcode::invalid: throw Malformed("a record is blank");
      default: records.skip(length);
    }
  }

  bool may_end_at(std::uint64_t /*offset*/) const override { return false; }

  /// Where the footer says that the summary begins; 0 if there is none.
  static std::uint64_t summary_offset(FileStream& file) {
    constexpr std::uint64_t tail_bytes = 28;  // The footer's two offsets and its CRC, and the magic.
    if (file.size() < tail_bytes) return 0;
    const std::uint64_t here = file.offset();
    file.seek(file.size() - tail_bytes);
    const Bytes tail = file.take(tail_bytes);
    const auto offset = as_text(tail).ends_with(mcap_container.magic) ? Cursor(tail).read<std::uint64_t>() : 0;
    file.seek(here);
    return offset;
  }

  void read_chunk_index(Cursor record) {
    on_index_entry({record.read<std::int64_t>(), record.read<std::int64_t>(), record.read<std::uint64_t>()});
  }

  void read_schema(Cursor record) {
    const auto id = record.read<std::uint16_t>();
    types_[id] = checked_name(as_text(record.counted()));
  }

  void read_channel(Cursor record) {
    const auto id = record.read<std::uint16_t>();
    const auto type = types_.find(record.read<std::uint16_t>());
    if (type == types_.end()) return;  // A summary need not repeat the schemas.
    const std::string_view name = as_text(record.counted());
    declare(id, name, type->second, as_text(record.counted()));
  }

  void read_message(Stream& records, std::uint64_t length) {
    constexpr std::uint64_t head_bytes = 22;
    if (length < head_bytes) throw Malformed("a message is shorter than its header");
    Cursor head(records.take(head_bytes));
    const auto channel = head.read<std::uint16_t>();
    head.read<std::uint32_t>();  // The sequence number.
    on_message(channel, head.read<std::int64_t>(), records, length - head_bytes);
  }

  void read_chunk(Stream& records, std::uint64_t length) {
    const std::uint64_t start = records.offset();
    Chunk chunk;
    records.skip(2 * sizeof(std::uint64_t));  // Its first and last times.
    chunk.unpacked_bytes = records.read<std::uint64_t>();
    chunk.crc = records.read<std::uint32_t>();
    chunk.compression = as_text(records.take(records.read<std::uint32_t>()));
    chunk.stored_bytes = records.read<std::uint64_t>();
    const std::uint64_t head_bytes = records.offset() - start;
    if (length < head_bytes || length - head_bytes < chunk.stored_bytes) throw Malformed("a chunk's lengths disagree");
    chunk.trailing_bytes = length - head_bytes - chunk.stored_bytes;
    on_chunk(chunk);
  }

  std::unordered_map<std::uint16_t, std::string> types_{{0, ""}};  ///< Schema 0 stands for none.
};

}  // namespace

const Container mcap_container{"\x89MCAP0\r\n", open_as<McapFile>};

}  // namespace myriad
