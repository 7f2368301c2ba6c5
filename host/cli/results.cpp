#include "cli/results.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "myriad/error.hpp"
#include "settings/config_file.hpp"

namespace myriad {
namespace {

std::string text_of(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace); }

}  // namespace

std::string describe(const Device& device, int threads) {
  if (device.backend() == Backend::cuda) return fmt::format("cuda ({})", device.name());
  const int count = thread_count(threads);
  return fmt::format("cpu ({}, {} thread{})", device.name(), count, count == 1 ? "" : "s");
}

void keep_reference(const std::filesystem::path& reference, const std::filesystem::path& result) {
  if (std::error_code ignored; equivalent(reference, result, ignored))
    throw InputError({reference}, "this run would overwrite its own reference; give another --out");
}

void commit_results(OutputFolder& folder, const Json& results, Page page, const std::vector<std::string>& warnings,
                    const Settings& settings) {
  Json summary{{"format", summary_format}};
  summary.update(results);
  summary["warnings"] = warnings;
  summary["config"] = settings.to_json();
  folder.open("summary.json") << text_of(summary) << '\n';

  for (const std::string& warning : warnings) page.add_warning(warning);
  page.add_details("Settings", text_of(summary["config"]));
  folder.open("report.html") << page.html();
  folder.commit();
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "myriad: warning: {}\n", warning);
}

}  // namespace myriad
