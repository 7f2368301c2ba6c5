#include "cli/results.hpp"

#include <fmt/core.h>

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

Results::Results(std::string_view command, const Settings& settings, std::filesystem::path out, bool quiet,
                 std::FILE* console)
    : settings_(settings),
      out_(std::move(out)),
      console_(quiet ? nullptr : console),
      summary_{{"format", summary_format}, {"command", command}, {"interrupted", false}} {
  settings.require("out");
}

void Results::spare(const std::filesystem::path& input, std::string_view result, std::string_view role) const {
  if (std::error_code ignored; equivalent(input, out_ / result, ignored))
    throw InputError({input}, fmt::format("this run would overwrite its own {}; give another --out", role));
}

OutputFolder& Results::folder() { return folder_ ? *folder_ : folder_.emplace(out_); }

void Results::print(std::string_view text) const {
  if (console_ != nullptr) fmt::print(console_, "{}", text);
}

std::string Results::run_on(const Device& device, int threads) {
  add({{"backend", to_string(device.backend())}, {"device", device.name()}});
  std::string description = describe(device, threads);
  print(fmt::format("Back end: {}\n", description));
  return description;
}

void Results::warn(const std::vector<std::string>& warnings) {
  warnings_.insert(warnings_.end(), warnings.begin(), warnings.end());
}

void Results::cut_short(std::size_t count, std::string_view noun) {
  interruption_ = fmt::format("interrupted after {} {}; the results go that far", count, noun);
  summary_["interrupted"] = true;
}

void Results::publish(Page page, std::string_view text) {
  summary_["timings"]["total_seconds"] = seconds();
  summary_["warnings"] = warnings_;
  summary_["config"] = settings_.to_json();
  folder().open("summary.json") << text_of(summary_) << '\n';

  if (interruption_) page.add_warning(*interruption_);
  for (const std::string& warning : warnings_) page.add_warning(warning);
  page.add_details("Settings", text_of(summary_["config"]));
  folder().open("report.html") << page.html();
  folder().commit();

  for (const std::string& warning : warnings_) fmt::print(stderr, "myriad: warning: {}\n", warning);
  print(fmt::format("{}Report:   {}\n", text, (out_ / "report.html").string()));
  if (interruption_) throw std::runtime_error(*interruption_);
}

}  // namespace myriad
