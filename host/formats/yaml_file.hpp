#pragma once
#include <yaml-cpp/yaml.h>

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "myriad/error.hpp"

namespace myriad {

/// A key's value, and where the key stands.
struct YamlEntry {
  YAML::Node value;
  Place place;
};

/// A YAML file whose top level is a map.
class YamlFile {
 public:
  /// Throws InputError if the text is anything else. `wanted` is, say, "a map's YAML file".
  YamlFile(std::filesystem::path file, const std::string& text, std::string_view wanted);

  const YAML::Node& root() const { return root_; }
  Place place_of(const YAML::Node& node) const { return place_of(node.Mark()); }

  enum class Keys { as_written, lower_case };
  /// The top level. Throws InputError if a key is given twice.
  std::map<std::string, YamlEntry> entries(Keys keys) const;

 private:
  Place place_of(const YAML::Mark& mark) const { return {file_, static_cast<std::size_t>(mark.line + 1L)}; }

  std::filesystem::path file_;
  YAML::Node root_;
};

}  // namespace myriad
