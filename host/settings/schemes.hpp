#pragma once
#include <string>
#include <utility>
#include <vector>

#include "myriad/engine/scheme.hpp"
#include "settings/settings.hpp"

namespace myriad {

inline std::vector<std::pair<std::string, Resampling>> scheme_names() {
  return {{"systematic", Resampling::systematic},
          {"stratified", Resampling::stratified},
          {"multinomial", Resampling::multinomial}};
}

inline void declare_resampling(Settings& settings, Resampling& scheme, double& below) {
  settings.add("resampling.scheme", scheme, scheme_names(), "How ancestors are drawn.");
  settings.add("resampling.below", below, "", {0.01, 1},
               "Resample when the effective sample size falls below this share of the count.");
}

}  // namespace myriad
