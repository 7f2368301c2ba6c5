#pragma once
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "jobs.hpp"

namespace myriad::bench {

inline constexpr double real_time_ms = 1000.0 / 30;

struct Timing {
  std::string filter;
  Backend backend;
  std::size_t particles;
  double ms;
  std::optional<double> speedup{};  ///< Over the baseline on the same back end, at the same count.
};

struct Sweep {
  std::vector<Timing> timings;    ///< Filter by filter.
  std::vector<Timing> real_time;  ///< The largest count at which each of myriad's filters was seen to hold 30 Hz.
};

/// Is told the share done and what is being timed, and returns whether to go on.
using Progress = std::function<bool(double, const std::string&)>;

/// Times each contender at each count, or without counts at 1,024 and four times more until a step is slow.
Sweep sweep(const Job& job, std::vector<std::uint64_t> counts, const Progress& progress);

}  // namespace myriad::bench
