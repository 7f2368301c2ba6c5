#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/localize.hpp"
#include "formats/amcl_import.hpp"
#include "formats/text.hpp"
#include "settings/value_json.hpp"

namespace myriad {
namespace {

struct ImportOptions {
  std::filesystem::path from;
  std::string node;
};

void declare(Settings& settings, ImportOptions& options) {
  settings.add("from", options.from, "A Nav2 or ROS 1 parameter file.");
  settings.add("node", options.node, "Which AMCL node to take, such as /robot1/amcl, if the file has several.");
}

/// The values pass through the settings of `myriad localize`, so that it is sure to accept them.
Json config_of(const AmclImport& import) {
  LocalizeOptions options;
  Settings settings;
  declare(settings, options);
  Json config = Json::object();
  for (const AmclImport::Carried& carried : import.carried) {
    try {
      settings.set(carried.key, carried.value);
    } catch (const InputError& error) {
      throw InputError(carried.place, fmt::format("from {}, {}", carried.sources, error.what()));
    }
    at_dotted_key(config, carried.key) =
        value_to_json(std::ranges::find(settings.all(), carried.key, &Setting::key)->get());
  }
  return config;
}

void config_localize(const ImportOptions& options, const Settings& settings) {
  settings.require("from");
  const AmclNode node = read_amcl_node(options.from, options.node);
  const AmclImport import = import_amcl(node);
  const std::string config = config_of(import).dump(2, ' ', false, Json::error_handler_t::replace);
  fmt::print(stderr, "Read {} parameters{}.\n{}", node.parameters.size(),
             node.name.empty() ? "" : " of " + excerpt(node.name), import.text());
  fmt::print("{}\n", config);
}

}  // namespace

Command config_localize_command() {
  return {"config localize", "With --from FILE: turn a Nav2 or ROS 1 AMCL parameter file into a config.",
          config_localize};
}

}  // namespace myriad
