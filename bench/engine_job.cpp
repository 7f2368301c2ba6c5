#include <algorithm>
#include <memory>
#include <vector>

#include "contenders.hpp"
#include "myriad/filter_bank.hpp"
#include "myriad/models/beacon_robot.hpp"
#include "myriad/particle_filter.hpp"

namespace myriad::bench {
namespace {

/// Two metres out and back again, so that the cloud looks the same however many steps are timed.
class Shuttle {
 public:
  void drive(int steps, const auto& step) {
    for (int i = 0; i < steps; ++i) {
      const float distance = steps_++ / 20 % 2 == 0 ? 0.1F : -0.1F;
      x_ += distance;
      step(distance, x_ - BeaconRobot{}.beacon_x);
    }
  }

 private:
  std::size_t steps_ = 0;
  float x_ = 0;
};

/// The particles are shared among filters of 1,024 each, or of more if there would be too many.
Steps bank_steps(const Setup& setup, std::size_t particles) {
  const std::size_t filters = std::min((particles + 1023) / 1024, max_filters);
  const auto bank = std::make_shared<FilterBank<BeaconRobot>>(std::vector<BeaconRobot>(filters),
                                                              FilterSettings{.particles = particles / filters,
                                                                             .seed = setup.seed,
                                                                             .backend = setup.backend,
                                                                             .threads = setup.threads,
                                                                             .resample_below = 1});
  return [bank, shuttle = Shuttle()](int steps) mutable {
    shuttle.drive(steps, [&](float distance, float range) { bank->advance(distance, range); });
    bank->estimates();
  };
}

}  // namespace

Job engine_job(const Setup& setup) {
  const auto baseline = [seed = setup.seed](const Device& device, std::size_t particles) -> Steps {
    return [filter = make_baseline(device, BeaconRobot{}, particles, seed), shuttle = Shuttle()](int steps) mutable {
      shuttle.drive(steps, [&](float distance, float range) { filter->step(distance, range); });
    };
  };
  const auto myriad = [seed = setup.seed](Backend backend, int threads, std::size_t particles) -> Steps {
    const auto filter = std::make_shared<ParticleFilter<BeaconRobot>>(
        BeaconRobot{},
        FilterSettings{
            .particles = particles, .seed = seed, .backend = backend, .threads = threads, .resample_below = 1});
    return [filter, shuttle = Shuttle()](int steps) mutable {
      shuttle.drive(steps, [&](float distance, float range) { filter->advance(distance, range); });
      filter->estimate();
    };
  };
  Job job{"engine", "Engine step, 3-D state", contenders(setup, baseline, myriad)};
  const Backend backend = device_for(setup.backend).backend();
  job.contenders.push_back({fmt::format("myriad {}, filters of 1,024", to_string(backend)), backend, false,
                            [setup](std::size_t particles) { return bank_steps(setup, particles); }});
  return job;
}

}  // namespace myriad::bench
