#include "bindings.hpp"
#include "body_records.hpp"
#include "capture/capture.hpp"
#include "myriad/error.hpp"
#include "options/track.hpp"
#include "settings.hpp"
#include "threads.hpp"

namespace myriad::python {
namespace {

struct Recording {
  TrackOptions options;
  std::unique_ptr<Capture> capture;
};

/// The inputs' messages name flags, such as --fps. Here those are keys of the settings.
std::string without_flags(std::string message) {
  for (const std::string key : {"calibration", "videos", "backgrounds", "masks", "keypoints", "streams", "fps"}) {
    const std::string flag = " --" + key;
    for (std::size_t at = 0; (at = message.find(flag, at)) != std::string::npos;)
      message.replace(at, flag.size(), " settings[\"" + key + "\"]");
  }
  return message;
}

Recording open(const SettingsLike& settings) try {
  TrackOptions options;
  Settings declared;
  declare(declared, options);
  load(declared, settings);
  declared.require("calibration");
  WithoutGil released;
  return {options, std::make_unique<Capture>(options.capture, [&] { released.check_interrupt(); })};
} catch (const InputError& error) {
  throw InputError(without_flags(error.what()));
}

std::vector<std::string> warnings_of(const Recording& recording) {
  std::vector<std::string> warnings = recording.capture->warnings();
  std::ranges::transform(warnings, warnings.begin(), without_flags);
  return warnings;
}

void bind_readers(nb::module_& module) {
  module.def(
      "landmark_names", [] { return to_texts(landmark_names); }, "The keypoints of `View.people`, in order.");
  module.def(
      "read_calibration",
      [](const PathLike& path, const SettingsLike& settings) {
        const auto file = read_path(path, "path");
        const CalibrationHints hints = read_settings<TrackOptions>(settings).capture.hints();
        const Calibration read = without_gil([&] { return read_calibration(file, hints); });
        return to_python({.cameras = read.cameras, .up = read.up}, read.warnings);
      },
      "path"_a, "settings"_a = nb::none(),
      "Reads a file of Pose2Sim, Anipose, Caliscope, EasyMocap or Panoptic.\n"
      "Of the settings of `myriad track`, it uses unit and up.");
  module.def(
      "read_openpose",
      [](const PathLike& path, const SettingsLike& settings) {
        const auto file = read_path(path, "path");
        const auto layout = read_settings<TrackOptions>(settings).capture.keypoint_layout;
        return to_python(without_gil([&] {
          return read_openpose(file, layout ? *layout : detect_layout({&file, 1}));
        }));
      },
      "path"_a, "settings"_a = nb::none(),
      "Reads one camera's frame, as `View.people`. Of the settings of `myriad track`, it uses keypoint_layout.");
  module.def(
      "read_joints",
      [](const PathLike& path, const ArrayLike& up) {
        const auto file = read_path(path, "path");
        const Eigen::Vector3d axis = read_vector(up, "up");
        if (!axis.isUnitary(1e-3)) throw InputError("give the up direction as a unit vector");
        return to_python(without_gil([&] { return read_joints(file, axis); }));
      },
      "path"_a, "up"_a = nb::make_tuple(0, 0, 1),
      "Reads a CSV in the form of joints.csv, or a TRC, whose Y axis is turned to `up`.");
  module.def(
      "read_bvh",
      [](const PathLike& path) {
        const auto file = read_path(path, "path");
        return to_python(without_gil([&] { return read_bvh(file); }));
      },
      "path"_a, "Reads a BVH clip, in the file's own unit and axes.");
}

void bind_recording(nb::module_& module) {
  using Self = Guarded<Recording>;
  using Frame = Typed<"tuple[float, list[myriad.data.View]]">;
  nb::class_<Self>(module, "Recording",
                   "Streams videos, masks and keypoints as pairs of a time and the cameras' views.")
      .def(
          "__init__", [](Self* self, const SettingsLike& settings) { new (self) Self(open(settings)); }, "settings"_a,
          "Opens the inputs that the settings of `myriad track` name, and finds the backgrounds.")
      .def("__iter__", [](const nb::handle_t<Self>& self) { return self; })
      .def("__next__",
           [](Self& self) {
             const auto instant = self.use([](Recording& it, WithoutGil& released) {
               const auto next = it.capture->next([&] { return released.check_interrupt(), false; });
               return next && it.options.is_over(next->time) ? std::nullopt : next;
             });
             if (!instant) throw nb::stop_iteration();
             return Frame(nb::make_tuple(instant->time, to_python(instant->views)));
           })
      .def_prop_ro(
          "studio",
          [](Self& self) { return to_python(self.use([](Recording& it) { return it.capture->studio(); }), {}); },
          "The cameras that have an input, with their backgrounds.")
      .def_prop_ro(
          "fps", [](Self& self) { return self.use([](Recording& it) { return it.capture->feed().fps(); }); },
          "Frames a second.")
      .def_prop_ro(
          "warnings", [](Self& self) { return to_texts(self.use([](Recording& it) { return warnings_of(it); })); },
          "About the calibration, and the inputs that failed so far.");
}

}  // namespace

void bind_body(nb::module_& module) {
  bind_readers(module);
  bind_recording(module);

  using Self = Guarded<BodyTracker>;
  nb::class_<Self>(module, "BodyTracker", "Finds and follows one person through calibrated cameras.")
      .def(
          "__init__",
          [](Self* self, const StudioRecord& studio, const SettingsLike& settings) {
            Pixels pixels;
            const Studio copy = read_studio(studio, pixels);
            const auto options = read_settings<TrackOptions>(settings);
            BodyTracker tracker =
                without_gil([&] { return BodyTracker(copy, options.tracker, options.load_skeleton()); });
            new (self) Self(std::move(tracker));
          },
          "studio"_a, "settings"_a = nb::none(), "Takes the settings of `myriad track`.")
      .def(
          "update",
          [](Self& self, const Typed<"float">& time, const Typed<"collections.abc.Sequence[myriad.data.View]">& views) {
            Pixels pixels;
            const Instant now{read_number<double>(time, "time"), read_views(views, pixels)};
            return to_python(self.use([&](BodyTracker& it) { return it.update(now.time, now.views); }));
          },
          "time"_a, "views"_a, "Takes a view for each camera. Times must rise; frames may be left out.")
      .def(
          "motion", [](Self& self) { return to_python(self.use([](BodyTracker& it) { return it.motion(); })); },
          "All frames so far, with hindsight. Raises an InputError that says why if nobody was ever found.")
      .def_prop_ro(
          "names", [](Self& self) { return names_of(self.use([](BodyTracker& it) { return it.bones(); })); },
          "The joints' names, in the order of the results.")
      .def_prop_ro(
          "backend",
          [](Self& self) { return self.use([](BodyTracker& it) { return to_string(it.device().backend()); }); },
          "cpu or cuda.");
}

}  // namespace myriad::python
