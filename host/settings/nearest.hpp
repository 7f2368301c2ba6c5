#pragma once
#include <string>
#include <vector>

namespace myriad {

/// The name that was most likely meant. A dotted name also matches by its last part, so a key in the wrong group is
/// found. There must be at least one name.
std::string nearest(const std::string& typed, const std::vector<std::string>& names);

}  // namespace myriad
