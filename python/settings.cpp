#include "settings.hpp"

#include <fmt/format.h>

#include <cstring>
#include <nlohmann/json.hpp>

#include "myriad/error.hpp"

namespace myriad::python {
namespace {

bool is_path(nb::handle value) {
  return nb::isinstance<nb::str>(value) || nb::isinstance<nb::bytes>(value) || nb::hasattr(value, "__fspath__");
}

std::string bytes_of(nb::handle text, std::string_view name) {
  const nb::bytes encoded(nb::module_::import_("os").attr("fsencode")(text));
  if (std::strlen(encoded.c_str()) < encoded.size()) throw InputError(fmt::format("{} holds a null byte", name));
  return encoded.c_str();
}

Json to_json(nb::handle value, const std::string& key, int depth) {
  if (depth > 32) throw InputError(fmt::format("{:.80} is nested too deeply", key));
  if (value.is_none()) return nullptr;
  if (nb::isinstance<nb::bool_>(value)) return value.is(Py_True);
  if (is_path(value)) return bytes_of(value, key);
  if (PyLong_Check(value.ptr()) || PyFloat_Check(value.ptr())) {
    // What JSON has no number for goes as text, for the refusal to quote.
    const std::string text = nb::str(value).c_str();
    return Json::accept(text) ? Json::parse(text) : Json(text);
  }
  if (nb::hasattr(value, "tolist")) return to_json(value.attr("tolist")(), key, depth + 1);
  if (nb::hasattr(value, "keys")) {
    Json object = Json::object();
    for (const nb::handle name : nb::list(value.attr("keys")())) {
      const std::string text = bytes_of(nb::str(name), key);
      object[text] = to_json(nb::object(value[name]), depth == 0 ? text : fmt::format("{}.{}", key, text), depth + 1);
    }
    return object;
  }
  if (!PyList_Check(value.ptr()) && !PyTuple_Check(value.ptr()))
    throw InputError(fmt::format("{} is of type {}; give what JSON can hold", key, type_of(value)));
  Json list = Json::array();
  for (const nb::handle item : nb::tuple(value)) list.push_back(to_json(item, key, depth + 1));
  return list;
}

}  // namespace

std::filesystem::path read_path(nb::handle value, std::string_view name) {
  if (!is_path(value)) throw nb::type_error(fmt::format("{} is of type {}; give a path", name, type_of(value)).c_str());
  return bytes_of(value, name);
}

void load(Settings& settings, nb::handle given) {
  if (given.is_none()) return;
  if (is_path(given)) return settings.load(read_path(given, "settings"));
  Json object = nb::hasattr(given, "keys") ? to_json(given, "settings", 0) : Json();
  if (!object.is_object())
    throw nb::type_error(
        fmt::format("settings is of type {}; give a dict, or a config's path", type_of(given)).c_str());
  object.erase("$schema");
  settings.load_object(object);
}

}  // namespace myriad::python
