#pragma once
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace myriad {

/// For each input, the camera whose name fits it best, unless another input fits that camera better. From best to
/// worst: the same name; the same but for case; the camera's words and numbers within the input's (`cam_1` in
/// `Cam01_json`); the same numbers at the end (`port_1`). A tie is an InputError.
std::vector<std::optional<std::size_t>> pair_by_name(std::span<const std::string> cameras,
                                                     std::span<const std::string> inputs);

/// Names for a message, with a count in place of all but the first few.
std::string listed(std::span<const std::string> names);

}  // namespace myriad
