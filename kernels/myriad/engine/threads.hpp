#pragma once
#include <cstdint>
#include <functional>

namespace myriad::engine {

/// Calls `work(0)` to `work(count - 1)` on up to `threads` threads, and returns when all are done.
void parallel_for(int threads, std::uint32_t count, const std::function<void(std::uint32_t)>& work);

}  // namespace myriad::engine
