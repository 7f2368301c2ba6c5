#include <fmt/core.h>

#include <cmath>
#include <map>
#include <set>

#include "formats/calibration_file.hpp"
#include "formats/files.hpp"
#include "formats/text.hpp"
#include "formats/yaml_file.hpp"

namespace myriad {
namespace {

/// The keys of a file in OpenCV's dialect of YAML.
class Storage {
 public:
  explicit Storage(const std::filesystem::path& file)
      : file_(file),
        yaml_(file, text_of(file), wanted_calibration),
        nodes_(yaml_.entries(YamlFile::Keys::as_written)) {}

  std::vector<std::string> names() const {
    const auto list = nodes_.find("names");
    if (list == nodes_.end() || !list->second.value.IsSequence()) {
      throw InputError({file_}, fmt::format("has no list of 'names'; give {}", wanted_calibration));
    }
    std::vector<std::string> names;
    for (const YAML::Node& name : list->second.value) {
      if (name.Scalar() != "none") names.push_back(name.Scalar());  // EasyMocap passes over that name.
    }
    return names;
  }

  CameraField field(const std::string& key) const {
    const auto found = nodes_.find(key);
    if (found == nodes_.end()) return {key, {file_}};
    const YAML::Node& node = found->second.value;
    CameraField field{key, yaml_.place_of(node)};
    const auto add = [&](const YAML::Node& value) {
      field.numbers.push_back(to_number(value.Scalar()).value_or(std::nan("")));
    };
    const YAML::Node data = node.IsMap() && node["data"] ? node["data"] : node;
    if (!data.IsSequence()) {
      add(data);
      return field;
    }
    constexpr std::size_t most = 64;  // YAML's aliases could repeat a long list for every camera.
    for (std::size_t i = 0; i < std::min(data.size(), most); ++i) add(data[i]);
    return field;
  }

  CameraField field(const std::string& key, const std::string& other_key) const {
    return field(nodes_.contains(key) || !nodes_.contains(other_key) ? key : other_key);
  }

 private:
  static std::string text_of(const std::filesystem::path& file) {
    std::string text =
        read_text_file(file, "EasyMocap's intri.yml, with extri.yml beside it", max_calibration_mebibytes);
    if (text.starts_with("%YAML:")) text[0] = '#';  // OpenCV's first line is no valid directive.
    return text;
  }

  std::filesystem::path file_;
  YamlFile yaml_;
  std::map<std::string, YamlEntry> nodes_;
};

/// The file of the pair whose name has `part`, which is "intri" or "extri".
std::filesystem::path with_part(const std::filesystem::path& file, std::string_view part) {
  std::string name = file.filename();
  const std::size_t at = std::min(name.find("intri"), name.find("extri"));
  if (at == std::string::npos) return file;
  return file.parent_path() / name.replace(at, part.size(), part);
}

}  // namespace

CalibrationFile read_easymocap_calibration(const std::filesystem::path& file) {
  const Storage lenses(with_part(file, "intri")), poses(with_part(file, "extri"));
  std::vector<std::string> names = poses.names();
  const std::set<std::string> posed(names.begin(), names.end());
  for (const std::string& name : lenses.names()) {
    if (!posed.contains(name)) names.push_back(name);
  }

  CalibrationFile calibration;
  for (const std::string& name : names) {
    CameraField size = lenses.field("W_" + name);
    for (const double height : lenses.field("H_" + name).numbers) size.numbers.push_back(height);
    if (size.numbers == std::vector<double>{-1, -1}) size.numbers.clear();  // EasyMocap's mark for "unknown".
    CameraField distortion = lenses.field("dist_" + name, "D_" + name);
    if (distortion.numbers.empty()) distortion.numbers.assign(4, 0);  // This format alone may leave it out.
    calibration.cameras.push_back({name, size, lenses.field("K_" + name), distortion,
                                   poses.field("R_" + name, "Rot_" + name), poses.field("T_" + name)});
  }
  return calibration;
}

}  // namespace myriad
