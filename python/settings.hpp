#pragma once
#include <filesystem>

#include "objects.hpp"
#include "settings/settings.hpp"

namespace myriad::python {

using PathLike = Typed<"str | os.PathLike[str]">;
/// Bind it as `"settings"_a = nb::none()`.
using SettingsLike = Typed<"collections.abc.Mapping[str, typing.Any] | str | os.PathLike[str]">;

std::filesystem::path read_path(nb::handle value, std::string_view name);

/// Takes None, the path of a JSON config, or a dict as `json.load` gives it. Tuples, paths and NumPy's values may stand
/// for lists, text and numbers.
void load(Settings& settings, nb::handle given);

template <class Struct>
Struct read_settings(nb::handle given) {
  Struct values{};
  Settings settings;
  declare(settings, values);
  load(settings, given);
  return values;
}

}  // namespace myriad::python
