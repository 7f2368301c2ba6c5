#include "formats/yaml_file.hpp"

#include <fmt/core.h>

#include "formats/text.hpp"

namespace myriad {

YamlFile::YamlFile(std::filesystem::path file, const std::string& text, std::string_view wanted)
    : file_(std::move(file)) {
  try {
    root_ = YAML::Load(text);
  } catch (const YAML::Exception& error) {
    throw InputError(place_of(error.mark), fmt::format("is not YAML ({}); give {}", excerpt(error.msg), wanted));
  }
  if (!root_.IsMap()) throw InputError({file_}, fmt::format("has no keys; give {}", wanted));
}

std::map<std::string, YamlEntry> YamlFile::entries(Keys keys) const {
  std::map<std::string, YamlEntry> entries;
  for (const auto& pair : root_) {
    const std::string key = keys == Keys::lower_case ? lower_case(pair.first.Scalar()) : pair.first.Scalar();
    if (!entries.emplace(key, YamlEntry{pair.second, place_of(pair.first)}).second) {
      throw InputError(place_of(pair.first), fmt::format("{} is given twice; remove one", excerpt(key)));
    }
  }
  return entries;
}

}  // namespace myriad
