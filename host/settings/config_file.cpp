#include "settings/config_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "formats/files.hpp"
#include "formats/text.hpp"

namespace myriad {
namespace {

constexpr std::size_t max_mebibytes = 1;
constexpr int max_depth = 32;  // Copying and printing JSON recurse.
constexpr const char* wanted = "a JSON object of settings, such as `myriad config COMMAND` prints";

/// The parser's finding, without its error number, its own idea of the place, or the raw bytes that it quotes.
std::string_view cause_of(const Json::exception& error) {
  std::string_view cause = error.what();
  cause = cause.substr(0, cause.find("; last read"));
  const std::size_t dash = cause.find(" - ");
  return cause.substr(dash == std::string_view::npos ? cause.find("] ") + 2 : dash + 3);
}

/// The text around a byte, within its line and safe to print.
std::string text_around(const std::string& text, std::size_t at) {
  constexpr std::size_t reach = 30;
  const std::size_t line = text.rfind('\n', at) + 1;
  const std::size_t url = text.find("://", line);  // What follows may be a password.
  at = std::min(at, url);
  const std::size_t begin = std::max(line, at - std::min(at, reach));
  return printable(trimmed(text.substr(begin, std::min({text.find_first_of("\r\n", begin), at + reach, url}) - begin)));
}

}  // namespace

ConfigFile::ConfigFile(std::filesystem::path file) : file_(std::move(file)) {
  const std::string text = read_text_file(file_, wanted, max_mebibytes);
  if (trimmed(text, " \t\r\n").empty()) throw InputError({file_}, fmt::format("is empty; give {}", wanted));
  parse(text);
  if (!object_.is_object())
    throw InputError({file_}, fmt::format("holds a JSON {}; give {}", object_.type_name(), wanted));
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
    if (depth > max_depth) throw InputError(here(), fmt::format("is nested too deeply; give {}", wanted));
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
                                         text_around(text, last_read()),
                                         keys.empty() ? "" : ", at or after " + keys.back() + ",", cause_of(error)));
  }
}

void ConfigFile::descend_into_summary() {
  if (const Json format = object_.value("format", Json(summary_format)); format != summary_format)
    throw InputError(place_of("format"), fmt::format("format is {}, and this myriad reads summaries of format {}; use "
                                                     "a newer myriad, or give the summary's \"config\" object alone",
                                                     format.dump(), summary_format));
  if (!object_["config"].is_object())
    throw InputError({file_}, fmt::format("is a summary with no \"config\" object; give {}", wanted));
  object_ = Json(object_["config"]);
  prefix_ = "config.";
}

}  // namespace myriad
