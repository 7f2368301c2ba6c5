#pragma once
#include <cstdio>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "engine/stopwatch.hpp"
#include "formats/output_folder.hpp"
#include "myriad/backend.hpp"
#include "report/page.hpp"
#include "settings/settings.hpp"

namespace myriad {

/// A back end as people read it: "cpu (AMD EPYC, 2 threads)".
std::string describe(const Device& device, int threads);

/// The way out of every job: its files, summary.json, report.html, and what it prints. Make it first, since its clock
/// gives the time of the whole run.
class Results {
 public:
  Results(std::string_view command, const Settings& settings, std::filesystem::path out, bool quiet,
          std::FILE* console = stdout);

  /// Refuses an input that is the very file `result` that the run will write.
  void spare(const std::filesystem::path& input, std::string_view result, std::string_view role = "reference") const;

  /// Made at the first call, so that a run whose input is refused leaves nothing behind.
  OutputFolder& folder();

  double seconds() const { return whole_run_.seconds(); }
  void print(std::string_view text) const;

  /// Prints the back end, puts it in the summary, and returns its description.
  std::string run_on(const Device& device, int threads);

  /// Adds to the summary. An object that is there already, such as "timings", gains the new members.
  void add(const Json& figures) { summary_.update(figures, /*merge_objects=*/true); }
  void warn(const std::vector<std::string>& warnings);
  /// `count` and `noun` say how far the run came: 12, "scans".
  void cut_short(std::size_t count, std::string_view noun);

  /// Moves all results into place, and only then prints the warnings and `text`, so that a closed pipe cannot cost
  /// them. Throws at the very end if the run was cut short.
  void publish(Page page, std::string_view text);

 private:
  Stopwatch whole_run_;
  const Settings& settings_;
  std::filesystem::path out_;
  std::FILE* console_;  ///< Null if the run is quiet.
  std::optional<OutputFolder> folder_;
  Json summary_;
  std::vector<std::string> warnings_;
  std::optional<std::string> interruption_;
};

}  // namespace myriad
