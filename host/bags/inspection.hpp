#pragma once
#include <filesystem>
#include <string>

#include "myriad/formats/log.hpp"

namespace myriad {

/// What a CARMEN log or a bag holds, and what a LogReader with these settings takes from it or lacks, as lines of
/// text. Throws InputError only if it is neither.
std::string inspection(const std::filesystem::path& path, const BagSettings& settings);

}  // namespace myriad
