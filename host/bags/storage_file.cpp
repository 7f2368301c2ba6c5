#include "bags/storage_file.hpp"

#include <fmt/core.h>

#include "formats/text.hpp"

namespace myriad {

FileBytes::FileBytes(const std::filesystem::path& file, Ledger& ledger)
    : place_{file},
      file_(file),
      unpacker_(ledger.allowance()),
      packed_(as_text(file_.peek(zstd_magic.size())).starts_with(zstd_magic)) {
  if (packed_) unpacker_.start("zstd", file_, true);
}

bool StorageFile::declare(std::int64_t channel, std::string_view name, std::string_view type,
                          std::string_view serialization) {
  Ledger::Entry& entry = ledger_.enter(name, type, serialization);
  channels_[channel] = &entry;
  if (channels_.size() > max_channels) {
    throw InputError(bytes_->place(),
                     fmt::format("has over {} connections, which is the limit; filter it to fewer", max_channels));
  }
  return entry.wanted;
}

const Topic* StorageFile::count_message(std::int64_t channel) {
  const auto found = channels_.find(channel);
  if (found == channels_.end()) {
    ++strays_;
    return nullptr;
  }
  Ledger::Entry& entry = *found->second;
  ++entry.topic.messages;
  return entry.wanted ? &entry.topic : nullptr;
}

bool StorageFile::wants(std::int64_t channel) const {
  const auto found = channels_.find(channel);
  return found != channels_.end() && found->second->wanted;
}

const Container* container_of(Bytes start) {
  for (const Container* container : {&mcap_container, &ros1_container, &sqlite_container}) {
    if (as_text(start).starts_with(container->magic)) return container;
  }
  return nullptr;
}

std::unique_ptr<StorageFile> open_storage_file(const std::filesystem::path& file, Ledger& ledger) {
  auto bytes = std::make_unique<FileBytes>(file, ledger);
  const Bytes start = bytes->stream().peek(64);
  if (start.empty()) throw Malformed("is empty");
  const Container* container = container_of(start);
  if (container == nullptr) {
    throw Malformed(fmt::format("is not MCAP, SQLite or a ROS 1 bag: it begins with {}", excerpt(as_text(start))));
  }
  const bool packed = bytes->is_packed();
  auto storage = container->open(std::move(bytes), ledger);
  if (packed) ledger.describe("zstd files");
  return storage;
}

}  // namespace myriad
