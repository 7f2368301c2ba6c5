#pragma once
#include <string>
#include <vector>

#include "formats/output_folder.hpp"
#include "myriad/backend.hpp"
#include "report/page.hpp"
#include "settings/settings.hpp"

namespace myriad {

/// A back end as people read it: "cpu (AMD EPYC, 2 threads)".
std::string describe(const Device& device, int threads);

/// Refuses a reference that is the very file that the run will write.
void keep_reference(const std::filesystem::path& reference, const std::filesystem::path& result);

/// Adds what every run writes, summary.json and report.html, and moves all results into place.
void commit_results(OutputFolder& folder, const Json& results, Page page, const std::vector<std::string>& warnings,
                    const Settings& settings);

/// Call it once the results are in place, so that a closed pipe cannot cost them.
void print_warnings(const std::vector<std::string>& warnings);

}  // namespace myriad
