#pragma once
#include <algorithm>
#include <cstddef>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "myriad/cloud_storage.hpp"
#include "myriad/engine/pass.hpp"

namespace myriad::engine {

/// The clouds of a filter's last few steps. Each pass's ancestors can be found again from the cloud that it read, so
/// remembering costs memory, but no time and no copy.
template <int D>
class Lineage {
 public:
  explicit Lineage(const Device& device) : links_(device) {}

  void set_depth(std::size_t steps) { depth_ = steps; }
  std::size_t steps() const { return std::ranges::count(past_, true, &Generation::moved); }

  /// Keeps the cloud that a pass has read, if it may be needed, and leaves one in its place that is not.
  template <class M>
  void keep(CloudStorage<D>& read, const Pass<M>& pass) {
    if (pass.motion == Motion::initial || depth_ == 0) return past_.clear();
    const bool moved = pass.motion == Motion::model;
    if (!moved && past_.empty()) return;
    past_.push_front({std::exchange(read, CloudStorage<D>(links_.device())), pass.draws, pass.resample_below, moved});
    for (; steps() > depth_ || !past_.back().moved; past_.pop_back()) read = std::move(past_.back().storage);
  }

  /// The passes back to just before the move so many steps ago, the latest first, in the device's memory.
  Span<Link<D>> links(std::size_t steps_back) const {
    if (steps_back > steps()) {
      throw InputError("the filter remembers " + std::to_string(steps()) + " steps, not " + std::to_string(steps_back) +
                       "; call remember() before them");
    }
    std::vector<Link<D>> links;
    for (auto past = past_.begin(); steps_back > 0; steps_back -= past++->moved)
      links.push_back({past->storage.cloud(), past->draws, past->resample_below});
    links_.assign(links);
    return links_.span();
  }

 private:
  struct Generation {
    CloudStorage<D> storage;
    Draws draws;
    double resample_below;
    bool moved;
  };

  std::size_t depth_ = 0;
  std::deque<Generation> past_;  ///< The latest first.
  mutable Buffer<Link<D>> links_;
};

}  // namespace myriad::engine
