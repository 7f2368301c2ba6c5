#pragma once
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace myriad {

/// The results of one run. They are written aside and moved into place together, so that a run that fails
/// leaves the results of an earlier one whole.
class OutputFolder {
 public:
  /// Creates the folder if need be. Throws InputError if it cannot be written.
  explicit OutputFolder(std::filesystem::path dir);
  OutputFolder(const OutputFolder&) = delete;
  OutputFolder& operator=(const OutputFolder&) = delete;
  ~OutputFolder();

  /// Where to write the result `name` until `commit`. Files written beside it are committed too.
  std::filesystem::path stage(std::string_view name);

  /// A stream to the staged result `name`, which lasts as long as this object. `commit` closes and checks it.
  std::ostream& open(std::string_view name);

  /// Has `commit` remove an earlier run's `name`, unless this run writes one too.
  void drop_stale(std::string_view name);

  /// Has `commit` remove an earlier run's folder `name`, with all that it holds. This run may stage another.
  void drop_folder(std::string_view name);

  /// Moves every staged file into place. If a stream failed, throws InputError and moves nothing.
  void commit();

 private:
  std::filesystem::path dir_, staging_;
  std::map<std::string, std::ofstream> streams_;
  std::vector<std::string> stale_, stale_folders_;
};

}  // namespace myriad
