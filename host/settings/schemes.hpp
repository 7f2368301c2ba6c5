#pragma once
#include <string>
#include <utility>
#include <vector>

#include "myriad/engine/scheme.hpp"

namespace myriad {

inline std::vector<std::pair<std::string, Resampling>> scheme_names() {
  return {{"systematic", Resampling::systematic},
          {"stratified", Resampling::stratified},
          {"multinomial", Resampling::multinomial}};
}

}  // namespace myriad
