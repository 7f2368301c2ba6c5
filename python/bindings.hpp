#pragma once
#include "objects.hpp"

namespace myriad::python {

void bind_localization(nb::module_& module);
void bind_body(nb::module_& module);
void bind_filters(nb::module_& module);
void bind_resample(nb::module_& module);

}  // namespace myriad::python
