#include "formats/map_yaml.hpp"

#include <fmt/core.h>

#include <map>

#include "formats/files.hpp"
#include "formats/text.hpp"
#include "formats/yaml_file.hpp"

namespace myriad {
namespace {

constexpr std::string_view wanted = "a map's YAML file, with lines such as 'image: map.pgm' and 'resolution: 0.05'";

/// One key's value, which knows how to refuse itself.
struct Entry {
  std::string key;
  YAML::Node value;
  Place place;
  std::string_view remedy;

  [[noreturn]] void refuse() const {
    throw InputError(place, fmt::format("{} is {}; give {}", key, excerpt(YAML::Dump(value)), remedy));
  }

  double number(const YAML::Node& node, double low, double high) const {
    const auto number = to_number(node.Scalar());
    if (!number || !(*number >= low && *number <= high)) refuse();
    return *number;
  }
  double number(double low, double high) const { return number(value, low, high); }
};

/// The keys of a YAML file, in any letter case.
class Entries {
 public:
  explicit Entries(const std::filesystem::path& file)
      : file_(file), entries_(YamlFile(file, read_bytes(file, wanted), wanted).entries(YamlFile::Keys::lower_case)) {}

  bool has(const std::string& key) const { return entries_.contains(key); }

  Entry get(const std::string& key, std::string_view remedy) const {
    if (!has(key)) throw InputError({file_}, fmt::format("has no '{}'; add it, with {}", key, remedy));
    const YamlEntry& entry = entries_.at(key);
    return {key, entry.value, entry.place, remedy};
  }

 private:
  std::filesystem::path file_;
  std::map<std::string, YamlEntry> entries_;
};

std::filesystem::path to_path(const Entry& entry) {
  if (entry.value.Scalar().empty()) entry.refuse();
  return entry.value.Scalar();
}

Pose2 to_pose(const Entry& entry) {
  if (!entry.value.IsSequence() || entry.value.size() != 3) entry.refuse();
  const auto coordinate = [&](int i) { return entry.number(entry.value[i], -1e8, 1e8); };
  return {coordinate(0), coordinate(1), coordinate(2)};
}

bool to_flag(const Entry& entry) {
  if (bool flag = false; YAML::convert<bool>::decode(entry.value, flag)) return flag;
  const double number = entry.number(0, 1);
  if (number != 0 && number != 1) entry.refuse();
  return number == 1;
}

MapMode to_mode(const Entry& entry) {
  const std::string name = lower_case(entry.value.Scalar());
  if (name == "trinary") return MapMode::trinary;
  if (name == "scale") return MapMode::scale;
  if (name == "raw") return MapMode::raw;
  entry.refuse();
}

}  // namespace

MapYaml read_map_yaml(const std::filesystem::path& file) {
  const Entries entries(file);
  MapYaml yaml;
  yaml.image = to_path(entries.get("image", "the name of the map's image, such as map.pgm"));
  yaml.resolution =
      entries.get("resolution", "the width of a cell in metres, from 0.001 to 100, such as 0.05").number(0.001, 100);
  yaml.origin = to_pose(entries.get("origin", "[x, y, yaw] of the lower-left corner, such as [-10.0, -10.0, 0.0]"));
  yaml.negate = to_flag(entries.get("negate", "0 if walls are black, or 1 if they are white"));
  yaml.occupied_thresh = entries.get("occupied_thresh", "a number from 0 to 1, such as 0.65").number(0, 1);
  yaml.free_thresh =
      entries.get("free_thresh", "a number from 0 to occupied_thresh, such as 0.196").number(0, yaml.occupied_thresh);
  if (entries.has("mode")) yaml.mode = to_mode(entries.get("mode", "trinary, scale or raw"));
  return yaml;
}

}  // namespace myriad
