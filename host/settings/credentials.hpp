#pragma once
#include <string>
#include <string_view>

namespace myriad {

inline constexpr std::string_view hidden_mark = "***";

/// The text, with `hidden_mark` for whatever may be secret in its URLs: the user and password, and all that follows
/// the first `?` or `=`, where some cameras take theirs.
std::string without_credentials(std::string_view text);

}  // namespace myriad
