#include "formats/ros_parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "formats/files.hpp"
#include "formats/yaml_file.hpp"

namespace myriad {
namespace {

// The file of a whole Nav2 stack has some 20 kB and is 7 keys deep.
constexpr std::size_t max_mebibytes = 1, max_expanded_bytes = 8 << 20, max_depth = 32;

/// YAML has no tabs in indentation. Their meaning is plain only where no line is indented with spaces.
std::string with_spaces(std::string text, const std::filesystem::path& file) {
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  std::istringstream lines(text);
  std::string spaced;
  std::size_t number = 0, first_tab = 0;
  bool has_spaces = false;
  for (std::string line; std::getline(lines, line); spaced += line + '\n') {
    ++number;
    const std::size_t indent = std::min(line.find_first_not_of(" \t"), line.size());
    if (indent < line.size() && line[indent] != '#' && line[indent] != '\r') {
      if (first_tab == 0 && line.find('\t') < indent) first_tab = number;
      has_spaces = has_spaces || line.find(' ') < indent;
    }
    line.replace(0, indent, indent, ' ');
  }
  if (first_tab > 0 && has_spaces)
    throw InputError({file, first_tab}, "is indented with a tab, and other lines with spaces; use spaces");
  return spaced;
}

class Flattener {
 public:
  Flattener(const YamlFile& yaml, std::string_view wanted) : yaml_(yaml), wanted_(wanted) {
    add_map(yaml.root(), {}, 0);
  }

  std::vector<RosParameter> parameters;

 private:
  /// A launch template such as {{ x }} parses as a map, but has no plain key.
  static bool is_group(const YAML::Node& node) {
    return node.IsMap() && (node.size() == 0 || node.begin()->first.IsScalar());
  }

  void add_map(const YAML::Node& map, const RosParameter& parent, std::size_t depth) {
    // What "<<" merges into a map comes first, since the map's own keys override it.
    for (const bool merged : {true, false}) {
      for (const auto& pair : map) {
        if ((pair.first.Scalar() == "<<") == merged) add_entry(pair, parent, depth);
      }
    }
  }

  void add_entry(const std::pair<YAML::Node, YAML::Node>& pair, const RosParameter& parent, std::size_t depth) {
    const std::string& key = pair.first.Scalar();
    RosParameter parameter = parent;
    parameter.line = yaml_.place_of(pair.first).line;
    if (key == "ros__parameters") {
      parameter.node_length = parent.path.size();
    } else if (key != "<<") {
      extend(parameter.path, key);
    }
    spend(sizeof parameter + parent.path.size() + key.size(), pair.first, depth);
    if (is_group(pair.second)) {
      add_map(pair.second, parameter, depth + 1);
    } else {
      append_value(parameter.value, pair.second, depth + 1);
      parameters.push_back(std::move(parameter));
    }
  }

  static void extend(std::string& path, std::string key) {
    std::ranges::replace(key, '.', '/');
    std::istringstream parts(key);
    for (std::string part; std::getline(parts, part, '/');) {
      if (!part.empty()) path += '/' + part;
    }
  }

  void append_value(std::string& text, const YAML::Node& node, std::size_t depth) {
    spend(16 + node.Scalar().size(), node, depth);
    text += node.IsMap() ? "{...}" : node.Scalar();
    if (!node.IsSequence()) return;
    const char* separator = "";
    for (const YAML::Node& item : node) append_value(text += std::exchange(separator, ","), item, depth + 1);
  }

  /// A few lines of aliases can stand for billions of values, or hold themselves.
  void spend(std::size_t bytes, const YAML::Node& node, std::size_t depth) {
    spent_ += bytes;
    if (spent_ <= max_expanded_bytes && depth <= max_depth) return;
    throw InputError(yaml_.place_of(node),
                     fmt::format("is too large or too deeply nested, with its aliases written out; give {}", wanted_));
  }

  const YamlFile& yaml_;
  std::string_view wanted_;
  std::size_t spent_ = 0;
};

}  // namespace

std::vector<RosParameter> read_ros_parameters(const std::filesystem::path& file, std::string_view wanted) {
  const YamlFile yaml(file, with_spaces(read_text_file(file, wanted, max_mebibytes), file), wanted);
  return Flattener(yaml, wanted).parameters;
}

}  // namespace myriad
