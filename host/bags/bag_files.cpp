#include "bags/bag_files.hpp"

#include <fmt/core.h>
#include <yaml-cpp/yaml.h>

#include <set>

#include "bags/storage_file.hpp"
#include "formats/files.hpp"
#include "formats/text.hpp"

namespace myriad {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

constexpr std::string_view metadata_name = "metadata.yaml";
constexpr std::size_t max_metadata_mebibytes = 4;

fs::file_type type_of(const fs::path& path) {
  std::error_code unknown;
  return status(path, unknown).type();
}

bool is_file(const fs::path& path) { return type_of(path) == fs::file_type::regular; }

/// A storage file's name without its extensions. Nothing for a file of another kind.
std::optional<std::string> storage_stem(const fs::path& file) {
  const std::string name = file.filename(), lower = lower_case(name);
  for (const std::string_view end : {".mcap", ".db3", ".bag", ".bag.active", ".mcap.zstd", ".db3.zstd"}) {
    if (lower.ends_with(end)) return name.substr(0, name.size() - end.size());
  }
  return std::nullopt;
}

/// By name. Where a file is there both plain and compressed, the plain one; `rosbag` keeps backups as `.orig.bag`.
Paths storage_files_in(const fs::path& folder) {
  std::set<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error)) {
    const fs::path& file = entry->path();
    const auto stem = storage_stem(file);
    if (!stem || stem->starts_with('.') || stem->ends_with(".orig") || !is_file(file)) continue;
    if (file.extension() != ".zstd" || !is_file(folder / file.stem())) files.insert(file);
  }
  return {files.begin(), files.end()};
}

/// Recorders name the parts of a split bag NAME_0, NAME_1 and so on. ROS 1 may end each NAME with that part's date.
struct Part {
  std::string recording;
  double number = -1;

  explicit Part(const fs::path& file) : recording(storage_stem(file).value_or("")) {
    const std::size_t mark = recording.find_last_not_of("0123456789");
    if (mark == std::string::npos || recording[mark] != '_') return;
    number = to_number(recording.substr(mark + 1)).value_or(-1);
    recording.resize(mark);
    const std::size_t date = recording.find_last_not_of("0123456789-") + 1;
    if (recording.size() - date == std::size("2024-12-31-23-59-59") - 1) recording.resize(date);
  }
};

Paths parts_in(const fs::path& folder, Ledger& ledger) {
  Paths files = storage_files_in(folder);
  if (files.empty()) throw InputError({folder}, fmt::format("has no .mcap, .db3 or .bag file; give {}", wanted_bag));
  if (files.size() == 1) return files;

  std::map<double, fs::path> numbered;
  for (const fs::path& file : files) {
    const Part part(file);
    if (part.number < 0 || part.recording != Part(files[0]).recording || !numbered.emplace(part.number, file).second) {
      const fs::path& other = file == files[0] ? files[1] : file;
      throw InputError({folder},
                       fmt::format("holds several recordings, such as {} and {}; give the path of one",
                                   printable(files[0].filename().native()), printable(other.filename().native())));
    }
  }
  Paths parts;
  double last = numbered.begin()->first - 1;
  for (const auto& [number, file] : numbered) {
    if (number != last + 1) ledger.lose({file}, "the part before it is missing");
    last = number;
    parts.push_back(file);
  }
  return parts;
}

/// Empty if the file cannot be used. Compression is told from the data, so nothing else in it matters.
Paths listed_in(const fs::path& metadata) try {
  Paths files;
  YAML::Node root = YAML::Load(read_text_file(metadata, metadata_name, max_metadata_mebibytes));
  for (const auto& entry : root["rosbag2_bagfile_information"]["relative_file_paths"]) {
    // Up to version 3, the paths begin with the name that the folder had.
    fs::path file = metadata.parent_path() / fs::path(entry.as<std::string>()).filename();
    if (file.extension() == ".zstd" && !is_file(file) && is_file(file.parent_path() / file.stem())) {
      file.replace_extension();
    }
    files.push_back(file);
  }
  return files;
} catch (const YAML::Exception&) {
  return {};
} catch (const InputError&) {
  return {};
}

Paths files_of_folder(const fs::path& folder, Ledger& ledger) {
  const fs::path metadata = folder / metadata_name;
  if (!is_file(metadata)) return parts_in(folder, ledger);
  Paths listed = listed_in(metadata);
  const bool distinct = std::set(listed.begin(), listed.end()).size() == listed.size();
  if (distinct && std::any_of(listed.begin(), listed.end(), is_file)) return listed;
  ledger.lose({metadata}, "is damaged or out of date, so the files beside it are read in the order of their numbers");
  return parts_in(folder, ledger);
}

}  // namespace

bool is_bag(const fs::path& path) {
  if (type_of(path) == fs::file_type::directory)
    return is_file(path / metadata_name) || !storage_files_in(path).empty();
  if (path.filename() == metadata_name || storage_stem(path)) return true;
  try {
    return container_of(FileStream(path).peek(64)) != nullptr;
  } catch (const Malformed&) {  // As for a pipe, which is left unopened for its own reader.
    return false;
  }
}

Paths bag_files(const fs::path& path, Ledger& ledger) {
  if (type_of(path) == fs::file_type::directory) return files_of_folder(path, ledger);
  if (path.filename() == metadata_name && is_file(path)) {
    return files_of_folder(path.has_parent_path() ? path.parent_path() : ".", ledger);
  }
  check_readable(path, wanted_bag);
  return {path};
}

}  // namespace myriad
