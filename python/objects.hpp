#pragma once
#include <nanobind/nanobind.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

namespace myriad::python {

namespace nb = nanobind;
using namespace nb::literals;

template <std::size_t N>
struct TypeName {
  char text[N];
  constexpr TypeName(const char (&name)[N]) { std::copy_n(name, N, text); }
};

/// Any object, under this name in the stubs. We check arguments ourselves, so that a refusal can say what is wrong.
template <TypeName name>
struct Typed : nb::object {
  static constexpr auto Name = nb::detail::const_name(name.text);  // NOLINT(readability-identifier-naming)
  static bool check_(nb::handle) { return true; }                  // NOLINT(readability-identifier-naming)
  using object::object;
  Typed(nb::object value) : object(std::move(value)) {}
};

/// The records that go in and come out are the dataclasses of myriad/data.py, so they print and pickle.
inline nb::object data_class(const char* name) {
  static const nb::handle data = nb::module_::import_("myriad.data").release();
  return data.attr(name);
}

/// Bytes that are not UTF-8 are kept as Python keeps them in file names.
inline nb::str to_str(std::string_view text) {
  return nb::steal<nb::str>(PyUnicode_DecodeUTF8(text.data(), text.size(), "surrogateescape"));
}

inline std::string type_of(nb::handle value) { return nb::inst_name(value).c_str(); }

using Texts = Typed<"list[str]">;

inline Texts to_texts(const auto& texts) {
  nb::list list;
  for (const std::string_view text : texts) list.append(to_str(text));
  return {list};
}

/// Throws a TypeError unless the value is one of that data class.
inline void expect_record(nb::handle value, std::string_view name, const char* type) {
  if (nb::isinstance(value, data_class(type))) return;
  throw nb::type_error((std::string(name) + " is of type " + type_of(value) + "; give a myriad." + type).c_str());
}

}  // namespace myriad::python
