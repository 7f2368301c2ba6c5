#pragma once
#include <string>
#include <utility>
#include <vector>

#include "myriad/filter_settings.hpp"
#include "settings/settings.hpp"

namespace myriad {

inline std::vector<std::pair<std::string, Backend>> backend_names() {
  std::vector<std::pair<std::string, Backend>> names;
  for (const Backend backend : {Backend::automatic, Backend::cpu, Backend::cuda})
    names.emplace_back(to_string(backend), backend);
  return names;
}

/// The settings that every job has.
inline void declare_back_end(Settings& settings, auto& job) {
  settings.add("seed", job.seed, "The same seed gives the same result on one back end.");
  settings.add("backend", job.backend, backend_names(), "Where to run; auto takes a GPU if one works.");
  settings.add("threads", job.threads, "", {0, max_threads}, "CPU threads; 0 is one for each core.");
}

}  // namespace myriad
