#pragma once
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string_view>

namespace myriad {

/// Reads JSON as Python and C++ streams write it: a bare NaN or infinity becomes null.
nlohmann::json read_json_with_nan(const std::filesystem::path& file, std::string_view wanted);

}  // namespace myriad
