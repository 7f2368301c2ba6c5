#pragma once
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include "myriad/error.hpp"
#include "settings/setting.hpp"

namespace myriad {

/// The version of summary.json's layout.
inline constexpr int summary_format = 1;

/// A JSON file of settings, or the settings within a run's summary.json, and the line on which each key stands.
/// Comments, a byte-order mark and CRLF are allowed; a key given twice is not.
class ConfigFile {
 public:
  explicit ConfigFile(std::filesystem::path file);

  const Json& object() const { return object_; }
  Place place_of(const std::string& dotted_key) const { return {file_, lines_.at(prefix_ + dotted_key)}; }

 private:
  void parse(const std::string& text);
  void descend_into_summary();

  std::filesystem::path file_;
  Json object_;
  std::map<std::string, std::size_t> lines_;
  std::string prefix_;  ///< The path from the file's root to `object_`.
};

}  // namespace myriad
