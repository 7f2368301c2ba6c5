#pragma once
#include <filesystem>
#include <optional>
#include <ostream>
#include <span>
#include <vector>

#include "myriad/view.hpp"

namespace myriad {

enum class KeypointLayout { coco_17, body_25, body_25b, halpe_26 };

/// As the setting `keypoint_layout` names it.
const char* to_string(KeypointLayout layout);

/// Tells the layout from a spread of the files. Where that is unclear, an InputError asks for the setting.
KeypointLayout detect_layout(std::span<const std::filesystem::path> files);

/// The people in one camera's frame. Points that are absent, NaN or (0, 0, 0) get no confidence.
std::vector<Keypoints> read_openpose(const std::filesystem::path& file, KeypointLayout layout);

void write_openpose(std::ostream& out, std::span<const Keypoints> people, KeypointLayout layout);

}  // namespace myriad
