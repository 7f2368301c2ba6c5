#include "myriad/resample.hpp"

#include <fmt/format.h>
#include <nanobind/ndarray.h>

#include "arrays.hpp"
#include "bindings.hpp"
#include "myriad/error.hpp"
#include "settings/back_end.hpp"
#include "settings/schemes.hpp"
#include "threads.hpp"

namespace myriad::python {
namespace {

using Count = Typed<"int">;
using Name = Typed<"str">;

std::size_t read_count(nb::handle value, std::string_view name, std::int64_t most = INT64_MAX) {
  const auto count = read_number<std::int64_t>(value, name);
  if (count < 0 || count > most)
    throw InputError(fmt::format("{} is {}; give a value from 0 to {}", name, count, most));
  return count;
}

template <class Enum>
Enum read_choice(nb::handle value, std::string_view name, const std::vector<std::pair<std::string, Enum>>& choices) {
  std::string known;
  for (const auto& [choice, chosen] : choices) {
    if (nb::isinstance<nb::str>(value) && value.equal(to_str(choice))) return chosen;
    known += (known.empty() ? "" : ", ") + choice;
  }
  throw InputError(fmt::format("{} is {:.40}; give one of {}", name, nb::repr(value).c_str(), known));
}

/// To copy either array would take as long as the work. `resample` bears weights that change meanwhile.
NumpyArray<std::int64_t> resample_array(const ArrayLike& weights, const Count& count, const Name& scheme,
                                        const Count& seed, const Name& backend, const Count& threads) {
  nb::ndarray<const double, nb::ndim<1>, nb::c_contig, nb::device::cpu> view;
  const bool is_viewed = !nb::hasattr(weights, "mask") && nb::try_cast(weights, view, false) && view.is_valid() &&
                         reinterpret_cast<std::uintptr_t>(view.data()) % alignof(double) == 0;
  const auto copy = is_viewed ? Array<double>{} : read_array<double>(weights, "weights", {{any_size}});
  const auto values = is_viewed ? std::span(view.data(), view.size()) : std::span(copy.values);

  const std::size_t draws = count.is_none() ? values.size() : read_count(count, "count", max_particles);
  const ResampleSettings settings{read_choice(scheme, "scheme", scheme_names()),
                                  seed.is_none() ? std::nullopt : std::optional(read_count(seed, "seed")),
                                  read_choice(backend, "backend", backend_names()),
                                  static_cast<int>(read_count(threads, "threads", max_threads))};

  const nb::object ancestors = nb::module_::import_("numpy").attr("empty")(draws, "int64");
  const auto room = nb::cast<nb::ndarray<std::int64_t, nb::ndim<1>, nb::c_contig>>(ancestors, false);
  without_gil([&] { resample(values, {room.data(), room.size()}, settings); });
  return ancestors;
}

}  // namespace

void bind_resample(nb::module_& module) {
  module.def("resample", resample_array, "weights"_a, "count"_a = nb::none(), "scheme"_a = "systematic", nb::kw_only(),
             "seed"_a = nb::none(), "backend"_a = "cpu", "threads"_a = 0,
             "Draws `count` indices into `weights`, by default as many as there are weights. These need not sum to 1.\n"
             "The scheme is systematic, stratified or multinomial. With no seed, each call draws afresh.");
}

}  // namespace myriad::python
