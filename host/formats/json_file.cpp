#include "formats/json_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/files.hpp"
#include "formats/text.hpp"
#include "myriad/error.hpp"

namespace myriad {
namespace {

constexpr std::size_t max_mebibytes = 4;

std::string with_null_for_nan(std::string_view text) {
  std::string strict;
  strict.reserve(text.size());
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') quoted = !quoted;
    if (!quoted && (c == 'N' || c == 'n' || c == 'I' || c == 'i')) {
      const std::string word = lower_case(text.substr(i, 8));
      if (word.starts_with("nan") || word.starts_with("inf")) {
        if (strict.ends_with('-')) strict.pop_back();
        strict += "null";
        i += word == "infinity" ? 7 : 2;
        continue;
      }
    }
    strict += c;
    if (c == '\\' && i + 1 < text.size()) strict += text[++i];
  }
  return strict;
}

}  // namespace

nlohmann::json read_json_with_nan(const std::filesystem::path& file, std::string_view wanted) {
  const std::string text = with_null_for_nan(read_text_file(file, wanted, max_mebibytes));
  try {
    return nlohmann::json::parse(text);
  } catch (const nlohmann::json::parse_error& error) {
    const std::size_t at = std::min(error.byte - 1, text.size());
    const std::size_t line = 1 + std::count(text.begin(), text.begin() + at, '\n');
    const std::string cause = at == text.size() ? "is cut off" : "is not JSON at " + excerpt(text.substr(at));
    throw InputError({file, line}, fmt::format("{}; give {}", cause, wanted));
  } catch (const nlohmann::json::out_of_range&) {
    throw InputError({file}, fmt::format("has a number that is too large; give {}", wanted));
  }
}

}  // namespace myriad
