#pragma once
#include <cstdint>
#include <random>

namespace myriad {

/// The simulator's seeded randomness. Draw at most once in a call's arguments, as compilers differ in their order.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : engine_(seed) {}

  double uniform(double min, double max) { return std::uniform_real_distribution(min, max)(engine_); }
  double normal(double sd) { return sd * normal_(engine_); }
  bool chance(double probability) { return uniform(0, 1) < probability; }
  std::size_t index(std::size_t count) { return engine_() % count; }

 private:
  std::mt19937_64 engine_;
  std::normal_distribution<double> normal_;
};

}  // namespace myriad
