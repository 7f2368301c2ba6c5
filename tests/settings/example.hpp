#pragma once
#include "settings/settings.hpp"

namespace myriad::test {

enum class Gait { walk, run };

/// One setting of every type.
struct Example {
  bool video = false;
  std::uint64_t seed = 1;
  std::optional<std::size_t> particles;
  std::vector<std::size_t> sweep = {10, 20};
  Gait gait = Gait::walk;
  std::string topic = "/scan";
  std::filesystem::path map, out = "out";
  std::optional<Pose2> initial_pose;
  double sigma = 0.08;
  int beams = 60;
  double noise = 0.1;
};

inline void declare(Settings& settings, Example& s) {
  settings.add("video", s.video, "Record a video.");
  settings.add("seed", s.seed, "Chooses the noise.");
  settings.add("particles", s.particles, "", {1, 1 << 28}, "A fixed count.");
  settings.add("sweep", s.sweep, "", {1, 1e7}, "Counts to try.");
  settings.add("gait", s.gait, {{"walk", Gait::walk}, {"run", Gait::run}}, "How to move.");
  settings.add("topic", s.topic, "Where scans arrive.");
  settings.add("map", s.map, "The map.");
  settings.add("out", s.out, "The results.");
  settings.add("initial_pose", s.initial_pose, "The start.");
  settings.add("sensor.sigma", s.sigma, "m", {0.01, 2}, "The spread.");
  settings.add("sensor.beams", s.beams, "", {1, 1000}, "Beams to use.");
  settings.add("motion.turn.noise", s.noise, "rad", {0}, "The slip.");
}

}  // namespace myriad::test
