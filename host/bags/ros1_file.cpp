// ROS 1's bag format 2.0, as in wiki.ros.org/Bags/Format/2.0.
#include <fmt/core.h>

#include "bags/chunked_file.hpp"
#include "formats/text.hpp"

namespace myriad {
namespace {

enum class Op : std::uint8_t { message = 2, bag_header = 3, chunk = 5, chunk_info = 6, connection = 7 };

/// A list of `name=value` fields.
class FieldList {
 public:
  explicit FieldList(Bytes bytes) : bytes_(bytes) {}

  std::optional<Bytes> find(std::string_view name) const {
    for (Cursor fields(bytes_); fields.left() > 0;) {
      const Bytes field = fields.counted();
      const std::string_view text = as_text(field);
      if (text.starts_with(name) && text.substr(name.size()).starts_with('=')) return field.subspan(name.size() + 1);
    }
    return std::nullopt;
  }

  Bytes get(std::string_view name) const {
    const auto value = find(name);
    if (!value) throw Malformed(fmt::format("a record has no field '{}'", name));
    return *value;
  }

  template <class Number>
  Number number(std::string_view name) const {
    return Cursor(get(name)).read<Number>();
  }

  std::int64_t time(std::string_view name) const {
    Cursor time(get(name));
    const std::int64_t seconds = time.read<std::uint32_t>();
    return seconds * 1'000'000'000 + time.read<std::uint32_t>();
  }

 private:
  Bytes bytes_;
};

struct RecordHead {
  FieldList fields;  ///< Valid until the record's data is read.
  std::uint32_t data_bytes;
};

RecordHead read_head(Stream& records) {
  const std::uint64_t field_bytes = records.read<std::uint32_t>();
  Cursor head(records.take(field_bytes + sizeof(std::uint32_t)));
  return {FieldList(head.take(field_bytes)), head.read<std::uint32_t>()};
}

class Ros1File : public ChunkedFile {
 public:
  Ros1File(std::unique_ptr<FileBytes> bytes, Ledger& ledger) : ChunkedFile(std::move(bytes), ledger) {
    Stream& file = this->bytes().stream();
    const Place& place = this->bytes().place();
    file.skip(ros1_container.magic.size());
    if (const std::string_view version = as_text(file.take(4)); version != "2.0\n") {
      throw InputError(place, fmt::format("is a bag of version {}; convert it to 2.0 with 'rosbag fix'",
                                          excerpt(version.substr(0, 3))));
    }
    const RecordHead head = read_head(file);
    if (head.fields.number<Op>("op") != Op::bag_header) throw Malformed("has no bag header");
    if (const auto encryptor = head.fields.find("encryptor");
        encryptor && !encryptor->empty() && as_text(*encryptor) != "rosbag/NoEncryptor") {
      throw InputError(
          place, fmt::format("is encrypted with {}; run 'rosbag decrypt' on it first", excerpt(as_text(*encryptor))));
    }
    index_start_ = head.fields.number<std::uint64_t>("index_pos");
    const auto chunks = head.fields.number<std::uint32_t>("chunk_count");
    file.skip(head.data_bytes);
    ledger.describe("ROS 1");
    read_index(index_start_, chunks);
  }

 private:
  void read_record(Stream& records) override {
    const RecordHead head = read_head(records);
    switch (head.fields.number<Op>("op")) {
      case Op::message:
        on_message(head.fields.number<std::uint32_t>("conn"), head.fields.time("time"), records, head.data_bytes);
        break;
      case Op::connection: read_connection(head, records); break;
      case Op::chunk: read_chunk(head); break;
      case Op::chunk_info:
        on_index_entry({head.fields.time("start_time"), head.fields.time("end_time"),
                        head.fields.number<std::uint64_t>("chunk_pos")});
        [[fallthrough]];
      default: records.skip(head.data_bytes);
    }
  }

  bool may_end_at(std::uint64_t offset) const override { return index_start_ != 0 && offset >= index_start_; }

  void read_connection(const RecordHead& head, Stream& records) {
    const auto id = head.fields.number<std::uint32_t>("conn");
    const std::string name(as_text(head.fields.get("topic")));
    declare(id, name, as_text(FieldList(records.take(head.data_bytes)).get("type")), "ros1");
  }

  // The recorder fills in a chunk's sizes when the chunk is complete. So the last one of a killed recorder seems
  // empty, and its records, if not compressed, are then read as if they stood outside it.
  void read_chunk(const RecordHead& head) {
    const std::string_view compression = as_text(head.fields.get("compression"));
    if (compression != "none" && head.data_bytes == 0) throw Malformed("its recorder did not finish a chunk");
    on_chunk({.compression = std::string(compression == "none" ? "" : compression),
              .stored_bytes = head.data_bytes,
              .unpacked_bytes = head.fields.number<std::uint32_t>("size")});
  }

  std::uint64_t index_start_ = 0;
};

}  // namespace

const Container ros1_container{"#ROSBAG V", open_as<Ros1File>};

}  // namespace myriad
