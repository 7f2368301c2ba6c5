#include "arrays.hpp"
#include "bindings.hpp"
#include "myriad/error.hpp"
#include "options/filter.hpp"
#include "particles.hpp"
#include "series/filter.hpp"
#include "series/matrices.hpp"
#include "settings.hpp"
#include "threads.hpp"

namespace myriad::python {
namespace {

using Belief = Typed<"myriad.data.Belief">;
using FilteredSeries = Typed<"myriad.data.FilteredSeries">;
using Filter = Guarded<series::Filter>;

nb::object vector_to_numpy(const Eigen::VectorXd& vector) {
  return to_numpy(vector.data(), {static_cast<std::size_t>(vector.size())});
}

nb::object matrix_to_numpy(const Eigen::MatrixXd& matrix) {
  if (matrix.size() == 0) return nb::none();
  const Eigen::MatrixXd by_rows = matrix.transpose();
  return to_numpy(by_rows.data(), {static_cast<std::size_t>(matrix.rows()), static_cast<std::size_t>(matrix.cols())});
}

void warn(const std::vector<std::string>& warnings) {
  for (const std::string& text : warnings)
    nb::module_::import_("warnings").attr("warn")(to_str(text), nb::handle(PyExc_RuntimeWarning));
}

Belief to_python(const series::Belief& belief) {
  return data_class("Belief")(vector_to_numpy(belief.mean), matrix_to_numpy(belief.covariance), belief.log_evidence,
                              belief.ess ? nb::cast(*belief.ess) : nb::none(), belief.rejected);
}

std::optional<Eigen::VectorXd> read_vector(nb::handle value, std::string_view name) {
  if (value.is_none()) return {};
  const auto array = read_array<double>(value, name, {Shape{}, {any_size}});
  return Eigen::VectorXd::Map(array.values.data(), std::ssize(array.values));
}

Belief step(Filter& guarded, const ArrayLike& reading, const ArrayLike& control) {
  const auto readings = read_vector(reading, "reading"), controls = read_vector(control, "control");
  std::vector<std::string> warnings;
  const series::Belief belief = guarded.use([&](series::Filter& filter) {
    const auto known = std::ssize(filter.warnings());
    filter.step(readings, controls);
    warnings.assign(filter.warnings().begin() + known, filter.warnings().end());
    return filter.belief();
  });
  warn(warnings);
  return to_python(belief);
}

std::optional<Array<double>> read_rows(nb::handle value, std::string_view name) {
  if (value.is_none()) return {};
  auto array = read_array<double>(value, name, {{any_size}, {any_size, any_size}});
  array.shape.resize(2, 1);
  return array;
}

std::optional<series::Arrays::Rows> view_of(const std::optional<Array<double>>& array) {
  if (!array) return {};
  return series::Arrays::Rows(array->values.data(), array->shape[0], array->shape[1]);
}

FilteredSeries filter_series(const SettingsLike& settings, const ArrayLike& readings, const ArrayLike& controls,
                             const ArrayLike& states) {
  const auto options = read_settings<FilterOptions>(settings).series;
  const auto reading_rows = read_rows(readings, "readings"), control_rows = read_rows(controls, "controls"),
             state_rows = read_rows(states, "states");
  if (!reading_rows && (control_rows || state_rows || options.data.empty()))
    throw InputError("readings is missing; give a row for each step, or no arrays and a CSV as the setting data");
  const series::Run run = [&] {
    WithoutGil released;
    const series::Progress progress = [&](double, std::string_view) { released.check_interrupt(); };
    const auto rows = view_of(reading_rows);
    return rows ? series::run(options, {*rows, view_of(control_rows), view_of(state_rows)}, progress)
                : series::run(options, progress);
  }();

  nb::dict learnt;
  for (const auto& [key, rows] : run.learnt) learnt[to_str(key)] = matrix_to_numpy(series::matrix_of(rows));
  warn(run.warnings);
  return data_class("FilteredSeries")(to_texts(run.fields), matrix_to_numpy(run.filtered.mean),
                                      matrix_to_numpy(run.filtered.sd), matrix_to_numpy(run.smoothed.mean),
                                      matrix_to_numpy(run.smoothed.sd), vector_to_numpy(run.log_evidence),
                                      matrix_to_numpy(run.last_covariance), learnt, to_texts(run.warnings));
}

}  // namespace

void bind_filters(nb::module_& module) {
  nb::class_<Filter>(module, "Filter", "A built-in model under any method, a step at a time.")
      .def(
          "__init__",
          [](Filter* self, const SettingsLike& settings) {
            const auto options = read_settings<FilterOptions>(settings).series;
            series::Filter filter = without_gil([&] { return series::Filter(options); });
            warn(filter.warnings());
            new (self) Filter(std::move(filter));
          },
          "settings"_a)
      .def(
          "step", step, "reading"_a = nb::none(), "control"_a = nb::none(),
          "Moves by the control, and weighs by the reading, in which NaN is missing. The prior is for the first step,\n"
          "which does not move.")
      .def(
          "estimate",
          [](Filter& self) { return to_python(self.use([](series::Filter& filter) { return filter.belief(); })); },
          "The belief now.")
      .def(
          "smoothed",
          [](Filter& self, const Typed<"int">& steps_back) {
            const auto back = read_number<std::int64_t>(steps_back, "steps_back");
            return to_python(self.use([&](series::Filter& filter) { return filter.smoothed(back); }));
          },
          "steps_back"_a, "The state so many steps ago, given all readings. It takes the setting `smooth`.")
      .def(
          "particles",
          [](Filter& self) {
            const auto [cloud, names] =
                self.use([](series::Filter& filter) { return std::pair(filter.share(), filter.fields()); });
            return to_python(cloud, names);
          },
          "The particles where they lie, for DLPack.")
      .def_prop_ro(
          "fields",
          [](Filter& self) { return to_texts(self.use([](series::Filter& filter) { return filter.fields(); })); },
          "The names of the state's fields, in the order of the mean.");

  module.def("filter_series", filter_series, "settings"_a, "readings"_a = nb::none(), "controls"_a = nb::none(),
             "states"_a = nb::none(),
             "Does what `myriad filter` does, on arrays with a row for each step. NaN is a missing reading. `states`\n"
             "are the true ones, to learn from. With no arrays, it reads the CSV that the setting `data` names.");
}

}  // namespace myriad::python
