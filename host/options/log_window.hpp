#pragma once
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "myriad/error.hpp"
#include "options/localize.hpp"

namespace myriad {

/// The part of a log that `start` and `duration` choose.
class LogWindow {
 public:
  explicit LogWindow(const LocalizeOptions& options)
      : reader_(options.log, options.bag), next_(reader_.next()), start_(options.start), duration_(options.duration) {
    while (next_ && reader_.elapsed() < start_ - rounding) next_ = reader_.next();
    if (!next_) {
      throw InputError({options.log}, fmt::format("start is {} s, but the log lasts {:.1f} s; give an earlier start",
                                                  start_, reader_.elapsed()));
    }
    skipped_share_ = reader_.progress();
  }

  std::optional<LogEntry> next() {
    if (!next_) return std::nullopt;
    auto entry = std::exchange(next_, reader_.next());
    if (duration_ && reader_.elapsed() > start_ + *duration_ + rounding) next_.reset();
    return entry;
  }

  double progress() const {
    const double of_file = (reader_.progress() - skipped_share_) / (1 - skipped_share_);
    return duration_ ? std::max(of_file, (reader_.elapsed() - start_) / *duration_) : of_file;
  }

  const LogReader& reader() const { return reader_; }

 private:
  /// Stamps have six decimals, and a window that starts or ends on one must not miss it.
  static constexpr double rounding = 5e-7;

  LogReader reader_;
  std::optional<LogEntry> next_;
  double start_, skipped_share_ = 0;
  std::optional<double> duration_;
};

}  // namespace myriad
