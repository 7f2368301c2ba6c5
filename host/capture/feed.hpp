#pragma once
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "engine/stopwatch.hpp"
#include "myriad/view.hpp"

namespace myriad {

/// What the cameras show at one time.
struct Instant {
  double time = 0;  ///< In seconds from the first.
  std::vector<View> views;
  Stopwatch age{};  ///< Live, it runs from when the oldest of the views was decoded.
};

/// Instants in the order of their times, which other threads decode while the caller works.
class Feed {
 public:
  virtual ~Feed() = default;

  /// Nothing at the end, or once `stop` says so, which is also asked while waiting.
  virtual std::optional<Instant> next(const std::function<bool()>& stop) = 0;

  /// A recording's rate, or that at which live frames have arrived.
  virtual double fps() const = 0;
  virtual bool is_rate_assumed() const { return false; }
  /// From 0 to 1, or NaN if the end is unknown.
  virtual double progress() const = 0;
  /// Instants that were passed over to keep up.
  virtual std::size_t dropped() const { return 0; }
  /// About the inputs that failed so far.
  virtual std::vector<std::string> warnings() const = 0;
};

}  // namespace myriad
