#pragma once
#include <map>

#include "bags/bag.hpp"
#include "bags/cursor.hpp"

namespace myriad {

/// Holds copies of messages, and gives them out in the order asked for. Ties keep their order.
class TimeOrder {
 public:
  static constexpr std::size_t max_bytes = 64 << 20;

  explicit TimeOrder(MessageOrder order) : order_(order) {}

  bool empty() const { return held_.empty(); }
  bool is_full() const { return bytes_ > max_bytes; }
  std::int64_t earliest() const { return held_.begin()->first; }

  void add(const Topic* topic, std::int64_t recorded, Bytes payload) {
    held_.emplace_hint(held_.end(), order_ == MessageOrder::by_time ? recorded : 0,
                       Copy{topic, recorded, {payload.begin(), payload.end()}});
    bytes_ += payload.size() + overhead;
  }

  /// Valid until the next is taken.
  BagMessage take() {
    taken_ = std::move(held_.extract(held_.begin()).mapped());
    bytes_ -= taken_.payload.size() + overhead;
    return {taken_.topic, taken_.recorded, taken_.payload};
  }

 private:
  static constexpr std::size_t overhead = 128;

  struct Copy {
    const Topic* topic = nullptr;
    std::int64_t recorded = 0;
    std::vector<std::byte> payload;
  };

  MessageOrder order_;
  std::multimap<std::int64_t, Copy> held_;
  Copy taken_;
  std::size_t bytes_ = 0;
};

}  // namespace myriad
