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
  chunk = 6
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
  }

 private:
  std::optional<BagMessage> read_record(Stream& records) override {
    const auto opcode = records.read<Opcode>();
    const auto length = records.read<std::uint64_t>();
    switch (opcode) {
      case Opcode::message: return read_message(records, length);
      case Opcode::schema: read_schema(Cursor(records.take(length))); break;
      case Opcode::channel: read_channel(Cursor(records.take(length))); break;
      case Opcode::chunk: read_chunk(records, length); break;
      case Opcode::footer:
        records.skip(length);
        if (as_text(records.take(mcap_container.magic.size())) != mcap_container.magic) {
          throw Malformed("a footer is not at the end");
        }
        closed_ = true;
        finish();
        break;
      case Opcode::invalid: throw Malformed("a record is blank");
      default: records.skip(length);
    }
    return std::nullopt;
  }

  bool was_closed() const override { return closed_; }

  void read_schema(Cursor record) {
    const auto id = record.read<std::uint16_t>();
    types_[id] = checked_name(as_text(record.counted()));
  }

  void read_channel(Cursor record) {
    const auto id = record.read<std::uint16_t>();
    const std::string& type = types_[record.read<std::uint16_t>()];
    const std::string_view name = as_text(record.counted());
    declare(id, name, type, as_text(record.counted()));
  }

  std::optional<BagMessage> read_message(Stream& records, std::uint64_t length) {
    constexpr std::uint64_t head_bytes = 22;
    if (length < head_bytes) throw Malformed("a message is shorter than its header");
    Cursor head(records.take(head_bytes));
    const auto channel = head.read<std::uint16_t>();
    head.read<std::uint32_t>();  // The sequence number.
    return take_message(channel, head.read<std::int64_t>(), records, length - head_bytes);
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
    enter(chunk);
  }

  std::unordered_map<std::uint16_t, std::string> types_;
  bool closed_ = false;
};

}  // namespace

const Container mcap_container{"\x89MCAP0\r\n", open_as<McapFile>};

}  // namespace myriad
