#pragma once
#include <nanobind/ndarray.h>

#include "arrays.hpp"
#include "myriad/body_tracker.hpp"
#include "myriad/formats/bvh.hpp"
#include "myriad/formats/calibration.hpp"
#include "myriad/formats/joints.hpp"

namespace myriad::python {

using StudioRecord = Typed<"myriad.data.Studio">;

/// Keeps alive the arrays that images point into. They are not copied: no pixel's value can do harm.
using Pixels = std::vector<nb::ndarray<const std::uint8_t, nb::c_contig, nb::device::cpu>>;

Eigen::Vector3d read_vector(nb::handle value, std::string_view name);
Studio read_studio(nb::handle given, Pixels& pixels);
std::vector<View> read_views(nb::handle given, Pixels& pixels);

StudioRecord to_python(const Studio& studio, const std::vector<std::string>& warnings);
Typed<"list[myriad.data.View]"> to_python(const std::vector<View>& views);
NumpyArray<float> to_python(const std::vector<Keypoints>& people);
Texts names_of(const std::vector<Bone>& bones);
Typed<"myriad.data.BodyEstimate"> to_python(const BodyEstimate& estimate);
Typed<"myriad.data.BodyMotion"> to_python(const BodyMotion& motion);
Typed<"myriad.data.Animation"> to_python(const BvhClip& clip);
Typed<"myriad.data.Joints"> to_python(const JointTable& table);

}  // namespace myriad::python
