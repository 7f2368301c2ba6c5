#pragma once
#include <unordered_map>

#include "bags/ledger.hpp"

namespace myriad {

/// A file's bytes, unpacked on the way if the whole file is compressed. Throws Malformed if it cannot be read.
class FileBytes {
 public:
  FileBytes(const std::filesystem::path& file, Ledger& ledger);

  const Place& place() const { return place_; }
  bool is_packed() const { return packed_; }
  Stream& stream() { return packed_ ? static_cast<Stream&>(unpacker_) : file_; }
  FileStream* seekable() { return packed_ ? nullptr : &file_; }

 private:
  Place place_;
  FileStream file_;
  Unpacker unpacker_;
  bool packed_;
};

/// One file of a bag.
class StorageFile {
 public:
  static constexpr std::size_t max_channels = 100'000;

  StorageFile(std::unique_ptr<FileBytes> bytes, Ledger& ledger) : bytes_(std::move(bytes)), ledger_(ledger) {}
  virtual ~StorageFile() = default;

  /// The next wanted message. Throws Malformed where the rest of the file cannot be read.
  virtual std::optional<BagMessage> next() = 0;

  /// Whether messages stand on the disk as they are handed out.
  virtual bool stores_messages_plainly() const { return !bytes_->is_packed(); }

  /// How many messages named a channel that the file had not declared.
  std::uint64_t strays() const { return strays_; }

 protected:
  FileBytes& bytes() const { return *bytes_; }
  Ledger& ledger() const { return ledger_; }

  /// A channel is this file's number for a topic. Returns whether it is wanted.
  bool declare(std::int64_t channel, std::string_view name, std::string_view type, std::string_view serialization);

  /// Counts a message of this channel, and returns its topic if that is wanted.
  const Topic* count_message(std::int64_t channel);
  bool wants(std::int64_t channel) const;
  bool has_channels() const { return !channels_.empty(); }

 private:
  std::unique_ptr<FileBytes> bytes_;
  Ledger& ledger_;
  std::unordered_map<std::int64_t, Ledger::Entry*> channels_;
  std::uint64_t strays_ = 0;
};

struct Container {
  std::string_view magic;
  std::unique_ptr<StorageFile> (*open)(std::unique_ptr<FileBytes>, Ledger&);
};

template <class File>
std::unique_ptr<StorageFile> open_as(std::unique_ptr<FileBytes> bytes, Ledger& ledger) {
  return std::make_unique<File>(std::move(bytes), ledger);
}

extern const Container mcap_container, ros1_container, sqlite_container;

/// The container whose files begin so, or null.
const Container* container_of(Bytes start);

/// Tells the format by the file's first bytes. Throws Malformed.
std::unique_ptr<StorageFile> open_storage_file(const std::filesystem::path& file, Ledger& ledger);

}  // namespace myriad
