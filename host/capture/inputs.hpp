#pragma once
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "capture/settings.hpp"
#include "myriad/camera.hpp"

namespace myriad {

/// What one camera supplies of one kind: a video, an image, a folder of numbered files, or a live stream.
struct Input {
  enum class Role { video, mask, keypoints, background };

  Role role;
  std::size_t camera = 0;  ///< Among those that are used.
  std::string camera_name;
  std::string address;  ///< A path, a device's number or a URL.

  /// Its address, fit to show.
  std::string shown() const;
  /// "camera cam01: videos/cam01.mp4", with which messages about it begin.
  std::string place() const { return owner() + shown(); }
  /// "camera cam01: ", or nothing if it has no camera.
  std::string owner() const;
};

const char* to_string(Input::Role role);

struct PairedInputs {
  std::vector<Camera> cameras;  ///< Those that have an input, in the calibration's order.
  std::vector<Input> inputs;
  std::vector<std::string> warnings;
};

/// Finds the inputs that the settings name, and gives each to its camera. Refuses all but 2 to 16 cameras.
PairedInputs find_inputs(const CaptureSettings& settings, const std::vector<Camera>& cameras);

bool is_image(const std::filesystem::path& file);

/// The names of a folder's images or keypoint files, by their frame numbers: the last number that differs among them.
std::map<std::int64_t, std::string> numbered_files(const Input& folder);

}  // namespace myriad
