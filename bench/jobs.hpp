#pragma once
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "myriad/backend.hpp"
#include "myriad/pose.hpp"

namespace myriad::bench {

/// Runs so many steps, and returns when they are done.
using Steps = std::function<void(int)>;

struct Contender {
  std::string name;
  Backend backend;
  bool is_baseline;
  std::function<Steps(std::size_t particles)> prepare;
};

/// One piece of work, and the filters that do it. A baseline comes before the others on its back end.
struct Job {
  std::string name, title;
  std::vector<Contender> contenders;
  int rays = 0;  ///< That each particle casts in a step.
};

struct Setup {
  std::uint64_t seed = 1;
  Backend backend = Backend::automatic;
  int threads = 0;
  std::filesystem::path map, log;
  std::optional<Pose2> initial_pose;
};

std::vector<const Device*> devices(const Setup& setup);

/// Resampling, motion, likelihood and moments for a 3-D state. Steps are queued, with no read-back between them.
Job engine_job(const Setup& setup);

/// `Localizer::update` with its estimate, scan after scan.
Job localize_job(const Setup& setup);

/// A whole step with the beam model, by marching and from a table of ranges.
Job beam_job(const Setup& setup);

}  // namespace myriad::bench
