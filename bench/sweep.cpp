#include "sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/stopwatch.hpp"
#include "myriad/error.hpp"
#include "myriad/filter_settings.hpp"

namespace myriad::bench {
namespace {

double ms_a_step(const Steps& run, int steps) {
  const Stopwatch watch;
  run(steps);
  return 1000 * watch.seconds() / steps;
}

Timing time(const Contender& contender, std::size_t particles) {
  constexpr double batch_ms = 30;
  const Steps run = contender.prepare(particles);
  run(2);  // Touches the memory and loads the kernels.
  const int steps = static_cast<int>(std::clamp(batch_ms / ms_a_step(run, 1), 1.0, 1e4));
  std::array<double, 5> batches{};
  for (double& ms : batches) ms = ms_a_step(run, steps);
  std::ranges::sort(batches);
  return {contender.name, contender.backend, particles, batches[2]};
}

/// For a count that the user did not ask for, running out of memory is a limit and not an error.
std::optional<Timing> time_if_it_fits(const Contender& contender, std::size_t particles) {
  try {
    return time(contender, particles);
  } catch (const OutOfMemory&) {
    return std::nullopt;
  }
}

/// Scales the count by the time left over or missing, starting from the timing nearest to the limit.
std::optional<Timing> most_in_real_time(const Contender& contender, const std::vector<Timing>& timings,
                                        const std::function<bool(std::size_t)>& go_on) {
  std::optional<Timing> best;
  const auto consider = [&](const Timing& timing) {
    if (timing.ms <= real_time_ms && (!best || timing.particles > best->particles)) best = timing;
  };
  std::ranges::for_each(timings, consider);
  Timing last = std::ranges::min(timings, {}, [](const Timing& t) { return std::abs(std::log(t.ms / real_time_ms)); });
  std::size_t limit = max_particles;
  for (int tries = 0; tries < 6 && !(best && best->ms > 0.93 * real_time_ms); ++tries) {
    const auto count =
        static_cast<std::size_t>(std::clamp<double>(0.97 * last.particles * real_time_ms / last.ms, 1, limit));
    if (count == last.particles || !go_on(count)) break;
    if (const auto timing = time_if_it_fits(contender, count)) {
      consider(last = *timing);
    } else {
      limit = count / 2 + 1;
    }
  }
  return best;
}

}  // namespace

Sweep sweep(const Job& job, std::vector<std::uint64_t> counts, const Progress& progress) {
  const bool is_open_ended = counts.empty();
  for (std::uint64_t count = 1024; is_open_ended && count <= max_particles; count *= 4) counts.push_back(count);
  std::ranges::sort(counts);

  Sweep result;
  std::vector<Timing> baseline;
  for (std::size_t k = 0; k < job.contenders.size(); ++k) {
    const Contender& contender = job.contenders[k];
    const auto go_on = [&](std::size_t count) {
      return progress(static_cast<double>(k) / job.contenders.size(), fmt::format("{}, {}", contender.name, count));
    };
    std::vector<Timing> timings;
    for (const std::uint64_t count : counts) {
      if (!go_on(count)) break;
      auto timing = is_open_ended ? time_if_it_fits(contender, count) : time(contender, count);
      if (!timing) break;
      if (!contender.is_baseline && timings.size() < baseline.size())
        timing->speedup = baseline[timings.size()].ms / timing->ms;
      timings.push_back(*timing);
      if (is_open_ended && timing->ms > real_time_ms) break;
    }
    result.timings.insert(result.timings.end(), timings.begin(), timings.end());
    if (contender.is_baseline) baseline = timings;
    if (contender.is_baseline || timings.empty()) continue;
    // A search that was cut short has not found the limit.
    if (const auto most = most_in_real_time(contender, timings, go_on); most && go_on(most->particles)) {
      result.real_time.push_back(*most);
    }
  }
  return result;
}

}  // namespace myriad::bench
