#include "cli/command_line.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/flags.hpp"
#include "myriad/error.hpp"
#include "settings/describe.hpp"
#include "settings/nearest.hpp"

namespace myriad {
namespace {

using Words = std::vector<std::string>;

std::string overview(const std::vector<Command>& commands) {
  std::string text =
      "Particle filters with millions of particles, on a GPU or a CPU.\n\n"
      "Usage: myriad COMMAND [CONFIG.json] [FLAGS]\n\n";
  const auto add_row = [&](const std::string& name, const std::string& description) {
    text += fmt::format("  {:<20} {}\n", name, description);
  };
  for (const Command& command : commands) add_row(command.name, command.description);
  add_row("config COMMAND", "Print a command's defaults; or their JSON Schema (--schema), or a table (--markdown).");
  add_row("--version", "Print the version, and the back ends that were built.");
  return text + "\n`myriad COMMAND --help` lists a command's flags.\n";
}

bool asks_for_help(const std::string& word) { return word == "--help" || word == "-h" || word == "help"; }

/// Whether a word can only be part of a command's name, being neither a flag nor a config file.
bool is_bare(const std::string& word) {
  std::error_code ignored;
  return !word.starts_with('-') && word.find_first_of("./") == std::string::npos &&
         !std::filesystem::is_regular_file(word, ignored);
}

/// `config localize --from` is a command of its own, with flags.
bool asks_for_import(const Words& words) {
  const auto is_from = [](const std::string& word) { return word.starts_with("--from"); };
  return std::ranges::any_of(words, is_from) && (words[1] == "localize" || is_from(words[1]));
}

/// Takes a command's name off the front of the words.
Command& take_command(std::vector<Command>& commands, Words& words) {
  if (words.empty() || words[0].starts_with('-')) throw InputError("give a command first; `myriad --help` lists them");
  const std::string first = words[0], both = words.size() > 1 ? first + " " + words[1] : first;
  const auto take = [&](Command& command, int count) -> Command& {
    words.erase(words.begin(), words.begin() + count);
    return command;
  };
  const bool has_second_word = words.size() > 1 && is_bare(words[1]);
  for (Command& command : commands)
    if (command.name == first || command.name == both) return take(command, command.name == first ? 1 : 2);
  for (Command& command : commands)
    if (command.name.starts_with(first + " ") && !has_second_word) return take(command, 1);

  Words names = {"config"};
  for (const Command& command : commands) names.push_back(command.name);
  const std::string typed = has_second_word ? both : first;
  throw InputError(fmt::format("\"{}\" is not a command; the nearest is `myriad {}`", typed, nearest(typed, names)));
}

std::string describe(std::vector<Command>& commands, Words words) {
  if (std::ranges::any_of(words, asks_for_help)) return overview(commands);
  std::stable_partition(words.begin(), words.end(), [](const std::string& word) { return !word.starts_with('-'); });
  if (words.empty() || words[0].starts_with('-'))
    throw InputError(fmt::format("config needs a command, as in `myriad config {}`", commands.front().name));
  const Settings& settings = take_command(commands, words).settings;
  if (words.empty()) return defaults_text(settings);
  if (words == Words{"--schema"}) return schema_text(settings);
  if (words == Words{"--markdown"}) return markdown_table(settings);
  throw InputError(
      fmt::format("config does not take \"{}\"; give --schema, --markdown or neither; localize also takes --from FILE",
                  fmt::join(words, " ")));
}

}  // namespace

std::string run_command_line(std::vector<Command> commands, Words arguments) {
  const std::string first = arguments.empty() ? "" : arguments[0];
  if (asks_for_help(first)) return overview(commands);
  if (first == "--version") return "myriad " MYRIAD_VERSION "\nBack ends: " MYRIAD_BACK_ENDS "\n";
  if (first == "config" && !asks_for_import(arguments))
    return describe(commands, {arguments.begin() + 1, arguments.end()});

  Command& command = take_command(commands, arguments);
  if (const auto help = apply_flags(command, arguments)) return *help;
  command.run(command.settings);
  return "";
}

}  // namespace myriad
