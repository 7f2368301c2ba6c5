#pragma once
#include <cstddef>
#include <deque>
#include <future>
#include <optional>
#include <utility>

#include "myriad/error.hpp"
#include "options/log_window.hpp"

namespace myriad {

/// Unpacks and parses the next scans of a log on another thread, while the caller works on those before.
class ReadAhead {
 public:
  /// Nothing else may use the log until `stop` has returned.
  explicit ReadAhead(LogWindow& log) : log_(log), reading_(read_batch()) {}

  std::optional<LogEntry> next() {
    if (ready_.empty() && reading_.valid()) {
      ready_ = reading_.get();
      if (!ready_.empty()) reading_ = read_batch();
    }
    if (ready_.empty()) return std::nullopt;
    auto [entry, progress] = std::move(ready_.front());
    ready_.pop_front();
    progress_ = progress;
    return std::move(entry);
  }

  double progress() const { return progress_; }

  /// Returns whether any scan was left.
  bool stop() try {
    return (reading_.valid() && !reading_.get().empty()) || !ready_.empty();
  } catch (const InputError&) {
    return true;  // Damage that the run never reached must not cost its results.
  }

 private:
  using Batch = std::deque<std::pair<LogEntry, double>>;  ///< Each scan with the log's progress.

  std::future<Batch> read_batch() {
    return std::async(std::launch::async, [&log = log_] {
      Batch batch;
      for (std::size_t bytes = 0; bytes < 1 << 18;) {
        auto entry = log.next();
        if (!entry) break;
        bytes += sizeof(LogEntry) + entry->scan.ranges.size() * sizeof(float);
        batch.emplace_back(std::move(*entry), log.progress());
      }
      return batch;
    });
  }

  LogWindow& log_;
  std::future<Batch> reading_;
  Batch ready_;
  double progress_ = 0;
};

}  // namespace myriad
