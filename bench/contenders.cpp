#include "contenders.hpp"

namespace myriad::bench {

std::vector<const Device*> devices(const Setup& setup) {
  const Device& chosen = device_for(setup.backend);
  if (setup.backend == Backend::automatic && chosen.backend() == Backend::cuda)
    return {&device_for(Backend::cpu), &chosen};
  return {&chosen};
}

std::vector<Contender> contenders(const Setup& setup,
                                  const std::function<Steps(const Device&, std::size_t particles)>& baseline,
                                  const std::function<Steps(Backend, int threads, std::size_t particles)>& myriad) {
  std::vector<Contender> all;
  for (const Device* device : devices(setup)) {
    const Backend backend = device->backend();
    const auto add_myriad = [&](const std::string& name, int threads) {
      all.push_back({name, backend, false, [=](std::size_t particles) { return myriad(backend, threads, particles); }});
    };
    all.push_back({backend == Backend::cpu ? "scalar baseline" : "Thrust baseline", backend, true,
                   [=](std::size_t particles) { return baseline(*device, particles); }});
    add_myriad(backend == Backend::cpu ? "myriad cpu, 1 thread" : "myriad cuda", 1);
    if (const int threads = thread_count(setup.threads); backend == Backend::cpu && threads > 1) {
      add_myriad(fmt::format("myriad cpu, {} threads", threads), threads);
    }
  }
  return all;
}

}  // namespace myriad::bench
