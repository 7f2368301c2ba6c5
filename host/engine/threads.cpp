// With work stealing, a pass does not wait for a thread that has yet to get a core, as it would at OpenMP's barrier.
// That matters on a robot, whose cores are busy with other things.
#include "myriad/engine/threads.hpp"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <map>

#include "myriad/backend.hpp"

namespace myriad {

int thread_count(int threads) {
  const int cores = tbb::info::default_concurrency();
  return threads > 0 ? std::min(threads, cores) : cores;
}

void engine::parallel_for(int threads, std::uint32_t count, const std::function<void(std::uint32_t)>& work) {
  if (threads == 1 || count == 1) {
    for (std::uint32_t i = 0; i < count; ++i) work(i);
    return;
  }
  thread_local std::map<int, tbb::task_arena> arenas;
  arenas.try_emplace(threads, threads).first->second.execute([&] { tbb::parallel_for(0U, count, work); });
}

}  // namespace myriad
