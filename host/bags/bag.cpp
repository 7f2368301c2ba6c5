#include "bags/bag.hpp"

#include <fmt/format.h>

#include "bags/bag_files.hpp"
#include "bags/storage_file.hpp"

namespace myriad {

class Bag::Impl {
 public:
  Impl(const std::filesystem::path& path, std::function<bool(const Topic&)> wanted, MessageOrder order)
      : ledger_(path, std::move(wanted), order), files_(bag_files(path, ledger_)), unpacker_(ledger_.allowance()) {
    open_next_file();
  }

  std::optional<BagMessage> next() {
    while (file_) {
      if (auto message = next_in_file(); !message) {
        close_file();
        open_next_file();
      } else if (unpack(*message)) {
        return message;
      }
    }
    return std::nullopt;
  }

  const Ledger& ledger() const { return ledger_; }
  std::size_t file_count() const { return files_.size(); }

 private:
  void lose(const std::string& what) { ledger_.lose({files_[index_]}, what); }

  void open_next_file() {
    for (; index_ < files_.size(); ++index_) {
      try {
        file_ = open_storage_file(files_[index_], ledger_);
        return;
      } catch (const Malformed& fault) {
        lose(fault.what());
      }
    }
    const auto topics = ledger_.topics();
    const auto losses = ledger_.losses();
    const bool barren = std::all_of(topics.begin(), topics.end(), [](const Topic& t) { return t.messages == 0; });
    if (barren && !losses.empty()) {
      throw InputError(fmt::format("{}; no message could be read, so give {}", losses.front(), wanted_bag));
    }
  }

  std::optional<BagMessage> next_in_file() try { return file_->next(); } catch (const Malformed& fault) {
    lose(fmt::format("is read only as far as it is whole ({})", fault.what()));
    return std::nullopt;
  }

  void close_file() {
    if (file_->strays() > 0) lose(fmt::format("messages of unknown topics are left out ({})", file_->strays()));
    file_.reset();
    ++index_;
  }

  /// Undoes rosbag2's compression of single messages. CDR begins with a zero, so it cannot be mistaken for zstd.
  bool unpack(BagMessage& message) try {
    if (message.topic->serialization != Serialization::cdr || !as_text(message.payload).starts_with(zstd_magic)) {
      return true;
    }
    ledger_.describe("zstd messages");
    Stream packed(message.payload);
    unpacker_.start("zstd", packed, file_->stores_messages_plainly());
    message.payload = unpacker_.take(unpacker_.peek(Stream::max_record_bytes + 1).size());
    return true;
  } catch (const Malformed& fault) {
    lose(fmt::format("a message of {} is left out ({})", message.topic->name, fault.what()));
    return false;
  }

  Ledger ledger_;
  std::vector<std::filesystem::path> files_;
  std::size_t index_ = 0;
  std::unique_ptr<StorageFile> file_;
  Unpacker unpacker_;
};

Bag::Bag(const std::filesystem::path& path, std::function<bool(const Topic&)> wanted, MessageOrder order)
    : impl_(std::make_unique<Impl>(path, std::move(wanted), order)) {}
Bag::Bag(Bag&&) noexcept = default;
Bag& Bag::operator=(Bag&&) noexcept = default;
Bag::~Bag() = default;

std::optional<BagMessage> Bag::next() { return impl_->next(); }
std::vector<Topic> Bag::topics() const { return impl_->ledger().topics(); }
std::vector<std::string> Bag::warnings() const { return impl_->ledger().losses(); }

std::string Bag::format() const {
  std::vector<std::string> traits = impl_->ledger().traits();
  if (impl_->file_count() > 1) traits.push_back(fmt::format("{} files", impl_->file_count()));
  return fmt::format("{}", fmt::join(traits, ", "));
}

}  // namespace myriad
