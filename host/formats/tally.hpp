#pragma once
#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

namespace myriad {

/// How often one kind of trouble came up, and its first case.
struct Tally {
  std::size_t count = 0;
  std::string first;

  void add(std::string_view place, std::string_view cause) {
    if (count++ == 0) first = fmt::format("{}: {}", place, cause);
  }

  /// Adds a line such as "skipped 2 scans, the first at PLACE: CAUSE", if there was any case.
  void report(std::vector<std::string>& warnings, std::string_view action, std::string_view noun) const {
    if (count == 0) return;
    warnings.push_back(fmt::format("{} {} {}{} at {}", action, count, noun, count == 1 ? "" : "s, the first", first));
  }
};

}  // namespace myriad
