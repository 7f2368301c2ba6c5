#include "particles.hpp"

#include <nanobind/ndarray.h>

#include "myriad/buffer.hpp"

namespace myriad::python {
namespace {

nb::object to_dlpack(const SharedCloud& cloud, const std::shared_ptr<const float>& values) {
  using Share = std::shared_ptr<const float>;
  const nb::capsule owner(new Share(values), [](void* share) noexcept { delete static_cast<Share*>(share); });
  const int device = cloud.device->backend() == Backend::cuda ? nb::device::cuda::value : nb::device::cpu::value;
  return nb::cast(
      nb::ndarray<nb::array_api, const float>(values.get(), {cloud.count}, owner, {}, nb::dtype<float>(), device));
}

}  // namespace

Particles to_python(const SharedCloud& cloud, const std::vector<std::string>& names) {
  // Waits for the last copy to the device, since the consumer may read on a stream of its own.
  copy_to_host(*cloud.device, cloud.log2_weights.get(), 1);
  nb::dict fields;
  for (std::size_t i = 0; i < names.size(); ++i) fields[to_str(names[i])] = to_dlpack(cloud, cloud.fields.at(i));
  return data_class("Particles")(fields, to_dlpack(cloud, cloud.log2_weights));
}

}  // namespace myriad::python
