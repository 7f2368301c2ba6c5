#pragma once
#include <cmath>
#include <compare>
#include <limits>
#include <optional>
#include <utility>
#include <vector>

#include "formats/stamps.hpp"

namespace myriad {

/// A stamp that still sorts rightly after the clock was set back, since each such step begins an epoch.
struct Moment {
  int epoch = 0;
  double time = -std::numeric_limits<double>::infinity();

  // NOLINTNEXTLINE(modernize-use-nullptr): the 0 that it objects to is in the compiler's own code.
  auto operator<=>(const Moment&) const = default;
};

template <class Item>
struct Dated {
  std::vector<std::pair<Moment, Item>> items;
  std::optional<double> stray;  ///< The stamp of an item that was dropped.
};

/// Gives the messages of one series their moments. A stamp that leaps is held until the next one tells whether the
/// clock leapt with it, or it alone is wrong.
template <class Item>
class SeriesClock {
 public:
  /// `now` is shared by all the series of a bag.
  Dated<Item> add(Moment& now, double time, Item item) {
    Dated<Item> dated;
    if (held_) {
      const double leap = held_->first;
      dated = release(now, leap > newest_.time ? time > leap - max_disorder || time < newest_.time - max_disorder
                                               : std::abs(time - leap) <= std::abs(time - newest_.time));
    }
    if (std::isfinite(newest_.time) && std::abs(time - newest_.time) > max_disorder) {
      held_.emplace(time, std::move(item));
    } else {
      dated.items.emplace_back(moment_of(now, time), std::move(item));
    }
    return dated;
  }

  Dated<Item> finish(Moment& now) { return held_ ? release(now, held_->first > newest_.time) : Dated<Item>{}; }

  const Moment& newest() const { return newest_; }

 private:
  Dated<Item> release(Moment& now, bool is_believed) {
    Dated<Item> dated;
    if (is_believed) {
      dated.items.emplace_back(moment_of(now, held_->first), std::move(held_->second));
    } else {
      dated.stray = held_->first;
    }
    held_.reset();
    return dated;
  }

  Moment moment_of(Moment& now, double time) {
    const bool is_set_back = time < newest_.time - max_disorder;
    if (is_set_back && newest_.epoch == now.epoch) now = {now.epoch + 1, time};
    // A series that lags still has stamps of the old clock to deliver. One that was silent never sees the step.
    const bool lags = !is_set_back && time > now.time + max_disorder / 2 && time < newest_.time + max_disorder;
    const Moment moment{lags ? newest_.epoch : now.epoch, time};
    newest_ = std::max(newest_, moment);
    now = std::max(now, moment);
    return moment;
  }

  Moment newest_;
  std::optional<std::pair<double, Item>> held_;
};

}  // namespace myriad
