#include "settings/nearest.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>
#include <string_view>
#include <utility>

namespace myriad {
namespace {

/// The letters to insert and delete, ignoring case.
int edit_distance(std::string_view a, std::string_view b) {
  std::vector<int> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const unsigned char letter : a) {
    int diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const bool same = std::tolower(letter) == std::tolower(static_cast<unsigned char>(b[j - 1]));
      diagonal = std::exchange(row[j], same ? diagonal : 1 + std::min(row[j], row[j - 1]));
    }
  }
  return row.back();
}

/// From 0 to 1. A piece of a name, such as "pose" of "initial_pose", is nearer to it than its length alone would say.
double difference(std::string_view typed, std::string_view name) {
  const double share = edit_distance(typed, name) / static_cast<double>(typed.size() + name.size());
  return name.find(typed) == std::string_view::npos ? share : share / 2;
}

std::string_view last_part(std::string_view name) { return name.substr(name.rfind('.') + 1); }

}  // namespace

std::string nearest(const std::string& typed, const std::vector<std::string>& names) {
  return *std::ranges::min_element(names, {}, [&](const std::string& name) {
    const double whole = difference(typed, name);
    return std::pair(std::min(whole, difference(last_part(typed), last_part(name))), whole);
  });
}

}  // namespace myriad
