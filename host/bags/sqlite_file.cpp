// rosbag2's SQLite storage. Only the columns that every version of its schema has are used.
#include <fmt/core.h>
#include <sqlite3.h>
#include <unistd.h>

#include <cstdlib>

#include "bags/storage_file.hpp"
#include "formats/text.hpp"

namespace myriad {
namespace {

using Database = std::unique_ptr<sqlite3, int (*)(sqlite3*)>;
using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

[[noreturn]] void fail(sqlite3* database) { throw Malformed("SQLite: " + printable(sqlite3_errmsg(database))); }

/// Opens a file so that nothing is written to it or beside it, not even a lock.
Database open_database(const std::filesystem::path& file, bool immutable) {
  std::string uri = "file://";
  for (const unsigned char c : absolute(file).string()) uri += c == '/' ? "/" : fmt::format("%{:02X}", c);
  uri += immutable ? "?immutable=1" : "?vfs=unix-none";

  sqlite3* handle = nullptr;
  const int status =
      sqlite3_open_v2(uri.c_str(), &handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  Database database(handle, sqlite3_close);
  if (status != SQLITE_OK) fail(handle);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr);
  sqlite3_db_config(handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);  // A view can run for ever.
  // Without this, a file that is shorter than its header says is refused whole.
  sqlite3_db_config(handle, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);
  sqlite3_limit(handle, SQLITE_LIMIT_LENGTH, Stream::max_record_bytes);
  return database;
}

Database open_in_place(const std::filesystem::path& file) {
  // An immutable database ignores its write-ahead log, where a killed recorder's last messages are. A mutable one
  // would make a log if there is none.
  std::error_code unknown;
  return open_database(file, !std::filesystem::exists(canonical(file, unknown).native() + "-wal", unknown));
}

/// SQLite needs to seek, so a compressed file is unpacked to a temporary one. That loses its name before it is filled,
/// and so goes away however the run ends.
Database open_unpacked(FileBytes& bytes, Ledger& ledger) {
  const char* chosen = std::getenv("TMPDIR");
  const std::filesystem::path folder = chosen != nullptr && *chosen != 0 ? chosen : "/var/tmp";
  std::string name = folder / "myriad-XXXXXX";
  const int descriptor = mkstemp(name.data());
  const auto refuse = [&] {
    throw InputError(bytes.place(), fmt::format("could not be unpacked into {}; set TMPDIR to a writable folder with "
                                                "room, or unpack it with 'zstd -d'",
                                                folder.string()));
  };
  if (descriptor < 0) refuse();
  close(descriptor);
  std::ofstream copy(name, std::ios::binary);
  Database database = open_database(name, false);
  unlink(name.c_str());

  try {
    for (Stream& stream = bytes.stream(); copy && !stream.at_end();) {
      copy << as_text(stream.take(stream.peek(1).size()));
    }
  } catch (const Malformed& fault) {
    ledger.lose(bytes.place(), fmt::format("could be unpacked only in part ({})", fault.what()));
  }
  copy.seekp(18).write("\1\1", 2);  // The header's two format versions: no write-ahead log.
  if (!copy.flush()) refuse();
  return database;
}

class SqliteFile : public StorageFile {
 public:
  SqliteFile(std::unique_ptr<FileBytes> bytes, Ledger& ledger)
      : StorageFile(std::move(bytes), ledger),
        database_(this->bytes().is_packed() ? open_unpacked(this->bytes(), ledger)
                                            : open_in_place(this->bytes().place().file)) {
    step(prepare("PRAGMA locking_mode = EXCLUSIVE"));  // Keeps the log's index in memory, not in a -shm file.

    std::string wanted;
    for (const Statement topic = prepare("SELECT id, name, type, serialization_format FROM topics"); step(topic);) {
      const std::int64_t id = sqlite3_column_int64(topic.get(), 0);
      if (declare(id, as_text(blob(topic, 1)), as_text(blob(topic, 2)), as_text(blob(topic, 3)))) {
        wanted += fmt::format("{}{}", wanted.empty() ? "" : ",", id);
      }
    }
    messages_ = prepare(fmt::format(
        "SELECT topic_id, timestamp, CASE WHEN topic_id IN ({}) THEN data END FROM messages ORDER BY {}rowid", wanted,
        ledger.order() == MessageOrder::by_time ? "timestamp, " : ""));
    ledger.describe("ROS 2");
    ledger.describe("SQLite");
  }

  std::optional<BagMessage> next() override {
    while (step(messages_)) {
      if (const Topic* topic = count_message(sqlite3_column_int64(messages_.get(), 0))) {
        return BagMessage{topic, sqlite3_column_int64(messages_.get(), 1), blob(messages_, 2)};
      }
    }
    return std::nullopt;
  }

 private:
  Statement prepare(const std::string& sql) const {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &statement, nullptr) != SQLITE_OK) fail(database_.get());
    return {statement, sqlite3_finalize};
  }

  bool step(const Statement& statement) const {
    const int status = sqlite3_step(statement.get());
    if (status != SQLITE_ROW && status != SQLITE_DONE) fail(database_.get());
    return status == SQLITE_ROW;
  }

  static Bytes blob(const Statement& row, int column) {
    const auto* start = static_cast<const std::byte*>(sqlite3_column_blob(row.get(), column));
    return {start, static_cast<std::size_t>(sqlite3_column_bytes(row.get(), column))};
  }

  Database database_;
  Statement messages_{nullptr, sqlite3_finalize};
};

}  // namespace

const Container sqlite_container{"SQLite format 3", open_as<SqliteFile>};

}  // namespace myriad
