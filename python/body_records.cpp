#include "body_records.hpp"

#include <fmt/core.h>

#include "myriad/error.hpp"

namespace myriad::python {
namespace {

template <int N>
using RowMajor = Eigen::Matrix<double, N, N, Eigen::RowMajor>;

constexpr int longest_side = 1 << 15;

/// The items of a list, safe from changes to it.
nb::tuple items_of(nb::handle list, std::string_view name) {
  if (PySequence_Check(list.ptr()) != 0) return nb::tuple(list);
  throw nb::type_error(
      fmt::format("{} is of type {}; give a list, with an item for each camera", name, type_of(list)).c_str());
}

int read_side(nb::handle value, const std::string& name) {
  const auto pixels = read_number<std::int64_t>(value, name);
  if (pixels >= 0 && pixels < longest_side) return static_cast<int>(pixels);
  throw InputError(fmt::format("{} is {}; give a number of pixels below {}", name, pixels, longest_side));
}

cv::Mat read_image(nb::handle value, const std::string& name, const Shape& shape, Pixels& pixels) {
  if (value.is_none()) return {};
  auto& image = pixels.emplace_back();
  const bool is_usable = !nb::hasattr(value, "mask") && nb::try_cast(value, image, false) &&
                         image.ndim() == shape.size() && (image.ndim() == 2 || image.shape(2) == 3);
  if (!is_usable) {
    const auto copy = read_array<std::uint8_t>(value, name, {shape});
    image = nb::cast<Pixels::value_type>(to_numpy(copy.values.data(), copy.shape));
  }
  const int rows = read_side(nb::int_(image.shape(0)), name + "'s height");
  const int columns = read_side(nb::int_(image.shape(1)), name + "'s width");
  return {rows, columns, shape.size() == 3 ? CV_8UC3 : CV_8UC1, const_cast<std::uint8_t*>(image.data())};
}

cv::Mat read_mask(nb::handle value, const std::string& name, Pixels& pixels) {
  const nb::object as_grey = nb::module_::import_("myriad._arrays").attr("as_grey");
  return read_image(as_grey(value), name, {any_size, any_size}, pixels);
}

std::vector<Keypoints> read_people(nb::handle value, const std::string& name) {
  if (value.is_none()) return {};
  const auto [numbers, shape] = read_array<float>(value, name, {{any_size, landmark_names.size(), 3}, {0}});
  std::vector<Keypoints> people(shape[0]);
  const float* next = numbers.data();
  for (Keypoints& person : people) {
    for (Keypoint& point : person) {
      point = {next[0], next[1], next[2]};
      next += 3;
    }
  }
  return people;
}

/// OpenCV gives a row or a column, which it may pad with zeros for the terms of other lens models.
decltype(Camera::distortion) read_distortion(nb::handle value, const std::string& name) {
  std::vector<double> given = read_array<double>(value, name, {{any_size}, {1, any_size}, {any_size, 1}}).values;
  decltype(Camera::distortion) terms{};
  while (given.size() > terms.size() && given.back() == 0) given.pop_back();
  if (given.size() != 4 && given.size() != 5 && given.size() != terms.size())
    throw InputError(fmt::format("{} has {} terms; give 4, 5 or 8", name, given.size()));
  std::ranges::copy(given, terms.begin());
  return terms;
}

Camera read_camera(nb::handle given, const std::string& name) {
  expect_record(given, name, "Camera");
  Camera camera;
  camera.name = nb::bytes(nb::str(given.attr("name")).attr("encode")("utf-8", "surrogateescape")).c_str();
  camera.width = read_side(given.attr("width"), name + ".width");
  camera.height = read_side(given.attr("height"), name + ".height");
  camera.matrix = RowMajor<3>(read_array<double>(given.attr("matrix"), name + ".matrix", {{3, 3}}).values.data());
  camera.distortion = read_distortion(given.attr("distortion"), name + ".distortion");
  camera.fisheye = read_number<std::uint8_t>(given.attr("fisheye"), name + ".fisheye") != 0;
  const auto pose = read_array<double>(given.attr("camera_from_world"), name + ".camera_from_world", {{4, 4}, {3, 4}});
  camera.camera_from_world.affine() = Eigen::Matrix<double, 3, 4, Eigen::RowMajor>(pose.values.data());
  return camera;
}

template <class T>
NumpyArray<T> to_vector(const std::vector<T>& values) {
  return to_numpy(values.data(), {values.size()});
}

/// The array shares the image's memory.
nb::object to_python(const cv::Mat& image) {
  if (image.empty()) return nb::none();
  auto* const kept = new cv::Mat(image.isContinuous() ? image : image.clone());
  const nb::capsule owner(kept, [](void* mat) noexcept { delete static_cast<cv::Mat*>(mat); });
  const Shape shape{static_cast<std::size_t>(image.rows), static_cast<std::size_t>(image.cols), 3};
  return nb::cast(nb::ndarray<nb::numpy, std::uint8_t>(kept->data, image.channels() == 1 ? 2 : 3, shape.data(), owner));
}

nb::object to_python(const Camera& camera) {
  return data_class("Camera")(
      "name"_a = to_str(camera.name), "width"_a = camera.width, "height"_a = camera.height,
      "matrix"_a = to_numpy(RowMajor<3>(camera.matrix).data(), {3, 3}),
      "camera_from_world"_a = to_numpy(RowMajor<4>(camera.camera_from_world.matrix()).data(), {4, 4}),
      "distortion"_a = to_numpy(camera.distortion.data(), {camera.distortion.size()}), "fisheye"_a = camera.fisheye);
}

void append(std::vector<double>& numbers, const auto& vector) {
  numbers.insert(numbers.end(), vector.begin(), vector.end());
}

nb::dict fields_of(const Animation& animation, const std::vector<double>& times) {
  std::vector<std::int64_t> parents;
  std::vector<double> offsets, positions, rotations;
  for (const Bone& bone : animation.bones) {
    parents.push_back(bone.parent);
    append(offsets, bone.offset);
  }
  for (const Posture& posture : animation.frames) {
    for (const Eigen::Isometry3d& joint : animation.place(posture)) append(positions, joint.translation());
    for (const Eigen::Quaterniond& rotation : posture.rotations) append(rotations, rotation.coeffs());
  }
  const std::size_t frames = animation.frames.size(), joints = animation.bones.size();
  nb::dict fields;
  fields["names"] = names_of(animation.bones);
  fields["times"] = to_vector(times);
  fields["positions"] = to_numpy(positions.data(), {frames, joints, 3});
  fields["parents"] = to_vector(parents);
  fields["offsets"] = to_numpy(offsets.data(), {joints, 3});
  fields["rotations"] = to_numpy(rotations.data(), {frames, joints, 4});
  return fields;
}

}  // namespace

Eigen::Vector3d read_vector(nb::handle value, std::string_view name) {
  return Eigen::Vector3d(read_array<double>(value, name, {{3}}).values.data());
}

Studio read_studio(nb::handle given, Pixels& pixels) {
  expect_record(given, "studio", "Studio");
  Studio studio{.cameras = {}, .up = read_vector(given.attr("up"), "studio.up")};
  for (const nb::handle camera : items_of(given.attr("cameras"), "studio.cameras"))
    studio.cameras.push_back(read_camera(camera, fmt::format("studio.cameras[{}]", studio.cameras.size())));
  for (const nb::handle image : items_of(given.attr("backgrounds"), "studio.backgrounds")) {
    const std::string name = fmt::format("studio.backgrounds[{}]", studio.backgrounds.size());
    studio.backgrounds.push_back(read_image(image, name, {any_size, any_size, 3}, pixels));
  }
  return studio;
}

std::vector<View> read_views(nb::handle given, Pixels& pixels) {
  std::vector<View> views;
  for (const nb::handle view : items_of(given, "views")) {
    const std::string name = fmt::format("views[{}]", views.size());
    expect_record(view, name, "View");
    views.push_back({read_image(view.attr("image"), name + ".image", {any_size, any_size, 3}, pixels),
                     read_mask(view.attr("mask"), name + ".mask", pixels),
                     read_people(view.attr("people"), name + ".people")});
  }
  return views;
}

StudioRecord to_python(const Studio& studio, const std::vector<std::string>& warnings) {
  nb::list cameras, backgrounds;
  for (const Camera& camera : studio.cameras) cameras.append(to_python(camera));
  for (const cv::Mat& image : studio.backgrounds) backgrounds.append(to_python(image.clone()));
  return data_class("Studio")("cameras"_a = cameras, "backgrounds"_a = backgrounds,
                              "up"_a = to_numpy(studio.up.data(), {3}), "warnings"_a = to_texts(warnings));
}

Typed<"list[myriad.data.View]"> to_python(const std::vector<View>& views) {
  nb::list list;
  for (const View& view : views) {
    list.append(data_class("View")("image"_a = to_python(view.image), "mask"_a = to_python(view.mask),
                                   "people"_a = to_python(view.people)));
  }
  return {list};
}

NumpyArray<float> to_python(const std::vector<Keypoints>& people) {
  std::vector<float> numbers;
  for (const Keypoints& person : people)
    for (const Keypoint& point : person) numbers.insert(numbers.end(), {point.x, point.y, point.confidence});
  return to_numpy(numbers.data(), {people.size(), landmark_names.size(), 3});
}

Texts names_of(const std::vector<Bone>& bones) {
  nb::list names;
  for (const Bone& bone : bones) names.append(to_str(bone.name));
  return {names};
}

Typed<"myriad.data.BodyEstimate"> to_python(const BodyEstimate& estimate) {
  std::vector<double> joints;
  for (const Eigen::Vector3d& joint : estimate.joints) append(joints, joint);
  return data_class("BodyEstimate")("status"_a = to_string(estimate.status),
                                    "joints"_a = to_numpy(joints.data(), {estimate.joints.size(), 3}),
                                    "agreement"_a = to_vector(estimate.agreement));
}

Typed<"myriad.data.BodyMotion"> to_python(const BodyMotion& motion) {
  nb::list statuses;
  for (const Status status : motion.statuses) statuses.append(to_string(status));
  std::vector<float> agreement;
  for (const Agreement& frame : motion.agreement) agreement.insert(agreement.end(), frame.begin(), frame.end());
  const Shape shape{motion.agreement.size(), motion.agreement.at(0).size()};
  const nb::dict animation = fields_of(motion.animation, motion.times);
  return data_class("BodyMotion")("statuses"_a = statuses, "agreement"_a = to_numpy(agreement.data(), shape),
                                  "height"_a = motion.height, "warnings"_a = to_texts(motion.warnings), **animation);
}

Typed<"myriad.data.Animation"> to_python(const BvhClip& clip) {
  std::vector<double> times(clip.animation.frames.size());
  for (std::size_t frame = 0; frame < times.size(); ++frame) times[frame] = frame * clip.frame_time;
  const nb::dict animation = fields_of(clip.animation, times);
  return data_class("Animation")(**animation);
}

Typed<"myriad.data.Joints"> to_python(const JointTable& table) {
  std::vector<double> positions;
  for (const auto& frame : table.frames)
    for (const Eigen::Vector3d& point : frame) append(positions, point);
  return data_class("Joints")("names"_a = to_texts(table.names), "times"_a = to_vector(table.times),
                              "positions"_a = to_numpy(positions.data(), {table.frames.size(), table.names.size(), 3}));
}

}  // namespace myriad::python
