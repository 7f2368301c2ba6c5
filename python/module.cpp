#include "bindings.hpp"
#include "formats/decode_image.hpp"
#include "myriad/error.hpp"
#include "settings/credentials.hpp"

namespace myriad::python {
namespace {

void raise(nb::handle type, const std::exception& error) {
  const std::string text = without_credentials(error.what());
  PyErr_SetObject(type.ptr(), nb::steal(PyUnicode_DecodeUTF8(text.data(), text.size(), "backslashreplace")).ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const InputError& error) {
    raise(nb::module_::import_("myriad").attr("InputError"), error);
  } catch (const std::bad_alloc&) {
    PyErr_NoMemory();
  } catch (const std::exception& error) {
    raise(PyExc_RuntimeError, error);
  }
}

}  // namespace

NB_MODULE(_core, module) {
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  module.doc() = "The compiled part of myriad.";
  never_mute_stderr();  // Images are decoded in the background, and a traceback could get lost.
  bind_localization(module);
  bind_body(module);
  bind_filters(module);
  bind_resample(module);
}

}  // namespace myriad::python
