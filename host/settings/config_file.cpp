#include "settings/config_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace myriad {
namespace {

constexpr std::size_t max_bytes = 1 << 20;
constexpr int max_depth = 32;  // Copying and printing JSON recurse.
constexpr const char* start_afresh = "give a JSON object of settings, such as `myriad config COMMAND` prints";

std::string read_text(const std::filesystem::path& file) {
  std::ifstream in(file, std::ios::binary);
  std::string text(max_bytes, '\0');
  in.read(text.data(), max_bytes);
  if (in) throw InputError({file}, fmt::format("is too large to be a config; {}", start_afresh));
  if (!in.eof())
    throw InputError({file}, fmt::format("cannot be read ({}); give the path of a JSON config",
                                         std::generic_category().message(errno)));
  text.resize(in.gcount());
  if (text.find_first_not_of(" \t\r\n") == std::string::npos)
    throw InputError({file}, fmt::format("is empty; {}", start_afresh));
  return text;
}

/// The parser's finding, without its error number, its own idea of the place, or the raw bytes that it quotes.
std::string_view cause_of(const Json::exception& error) {
  std::string_view cause = error.what();
  cause = cause.substr(0, cause.find("; last read"));
  const std::size_t dash = cause.find(" - ");
  return cause.substr(dash == std::string_view::npos ? cause.find("] ") + 2 : dash + 3);
}

/// The text around a byte, within its line and safe to print.
std::string excerpt(const std::string& text, std::size_t at) {
  constexpr std::size_t reach = 30;
  const std::size_t line = text.rfind('\n', at) + 1;
  const std::size_t url = text.find("://", line);  // What follows may be a password.
  at = std::min(at, url);
  const std::size_t begin = std::max(line, at - std::min(at, reach));
  std::string shown = text.substr(begin, std::min({text.find_first_of("\r\n", begin), at + reach, url}) - begin);
  shown.erase(0, shown.find_first_not_of(" \t"));
  std::ranges::replace_if(
      shown, [](unsigned char byte) { return std::isprint(byte) == 0; }, '?');
  return shown;
}

}  // namespace

ConfigFile::ConfigFile(std::filesystem::path file) : file_(std::move(file)) {
  parse(read_text(file_));
  if (!object_.is_object())
    throw InputError({file_}, fmt::format("holds a JSON {}; {}", object_.type_name(), start_afresh));
  if (object_.contains("format") || object_.contains("config")) descend_into_summary();
  object_.erase("$schema");
}

void ConfigFile::parse(const std::string& text) {
  std::istringstream in(text);
  const auto last_read = [&] {
    const std::size_t position = in.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
    return text.find_last_not_of(" \t\r\n", position - 1);
  };
  const auto here = [&] { return Place{file_, 1 + std::size_t(std::count(&text[0], &text[last_read()], '\n'))}; };

  std::vector<std::string> keys;  // The dotted key at each depth.
  int open_arrays = 0;            // Objects in an array repeat their keys, and are never settings.
  const auto note_key = [&](int depth, Json::parse_event_t event, const Json& parsed) {
    if (depth > max_depth) throw InputError(here(), fmt::format("is nested too deeply; {}", start_afresh));
    open_arrays += int{event == Json::parse_event_t::array_start} - int{event == Json::parse_event_t::array_end};
    if (event != Json::parse_event_t::key || open_arrays > 0) return true;
    keys.resize(depth - 1);
    keys.push_back((keys.empty() ? "" : keys.back() + ".") + parsed.get<std::string>());
    if (const auto [first, is_new] = lines_.emplace(keys.back(), here().line); !is_new)
      throw InputError(here(), fmt::format("{} was already given on line {}; keep one", keys.back(), first->second));
    return true;
  };

  try {
    object_ = Json::parse(in, note_key, /*allow_exceptions=*/true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    throw InputError(here(), fmt::format("`{}`{} is not valid JSON ({}); write UTF-8, with finite numbers, text in "
                                         "double quotes, and commas only between items",
                                         excerpt(text, last_read()),
                                         keys.empty() ? "" : ", at or after " + keys.back() + ",", cause_of(error)));
  }
}

void ConfigFile::descend_into_summary() {
  if (const Json format = object_.value("format", Json(summary_format)); format != summary_format)
    throw InputError(place_of("format"), fmt::format("format is {}, and this myriad reads summaries of format {}; use "
                                                     "a newer myriad, or give the summary's \"config\" object alone",
                                                     format.dump(), summary_format));
  if (!object_["config"].is_object())
    throw InputError({file_}, fmt::format("is a summary with no \"config\" object; {}", start_afresh));
  object_ = Json(object_["config"]);
  prefix_ = "config.";
}

}  // namespace myriad
