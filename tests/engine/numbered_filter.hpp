#pragma once
#include <cstdint>
#include <vector>

#include "engine/models.hpp"
#include "myriad/particle_filter.hpp"

namespace myriad::test {

/// A filter whose particles are their first indices, weighed by lists of log weights.
struct NumberedFilter {
  NumberedFilter(const std::vector<float>& log_weights, FilterSettings settings)
      : filter(Numbered{}, {log_weights.size(), settings.seed, settings.backend, 0, settings.resampling, 0}),
        list(filter.device()) {
    weigh(log_weights);
  }

  void weigh(const std::vector<float>& log_weights) {
    list.assign(log_weights);
    filter.update(list.span());
  }

  std::vector<float> resample(std::size_t count) {
    filter.resample_to(count);
    filter.predict();
    return copy_to_host(filter.device(), filter.cloud().fields, count);
  }

  ParticleFilter<Numbered> filter;
  Buffer<float> list;
};

}  // namespace myriad::test
