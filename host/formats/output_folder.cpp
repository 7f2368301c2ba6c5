#include "formats/output_folder.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>

#include "formats/files.hpp"
#include "myriad/error.hpp"

namespace myriad {

namespace fs = std::filesystem;

OutputFolder::OutputFolder(fs::path dir) : dir_(std::move(dir)) {
  // Staging inside the folder keeps to one file system, where a rename replaces a file whole or not at all.
  std::string staging = dir_ / ".staging-XXXXXX";
  std::error_code error;
  fs::create_directories(dir_, error);
  if (!error && mkdtemp(staging.data()) == nullptr) error.assign(errno, std::generic_category());
  if (error) {
    throw InputError({dir_}, fmt::format("cannot hold the results ({}); give a writable folder", error.message()));
  }
  staging_ = staging;
}

OutputFolder::~OutputFolder() {
  std::error_code ignored;
  fs::remove_all(staging_, ignored);
}

fs::path OutputFolder::stage(std::string_view name) { return staging_ / name; }

std::ostream& OutputFolder::open(std::string_view name) {
  return streams_.try_emplace(std::string(name), stage(name), std::ios::binary).first->second;
}

void OutputFolder::drop_stale(std::string_view name) { stale_.emplace_back(name); }

void OutputFolder::drop_folder(std::string_view name) { stale_folders_.emplace_back(name); }

void OutputFolder::commit() {
  for (auto& [name, stream] : streams_) finish_writing(stream, dir_ / name);

  std::vector<fs::path> names;
  for (const auto& file : fs::directory_iterator(staging_)) {
    const fs::path& name = names.emplace_back(file.path().filename());
    if (fs::is_directory(dir_ / name) && std::ranges::count(stale_folders_, name.string()) == 0)
      throw InputError({dir_ / name}, "is a folder, where a result goes; move it away");
  }
  for (const std::string& name : stale_) {
    if (!fs::exists(stage(name)) && fs::is_regular_file(dir_ / name)) fs::remove(dir_ / name);
  }
  for (const std::string& name : stale_folders_) {
    // It goes with the staging folder.
    if (fs::exists(dir_ / name)) fs::rename(dir_ / name, stage(".earlier-" + name));
  }
  for (const fs::path& name : names) fs::rename(staging_ / name, dir_ / name);
}

}  // namespace myriad
