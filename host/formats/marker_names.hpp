#pragma once
#include <string>
#include <string_view>

namespace myriad {

/// Our name for another program's marker, such as `right_shoulder` for RShoulder. An unknown name stays as it is.
std::string joint_name_of(std::string_view marker);

/// Pose2Sim's name for a joint of ours.
std::string marker_name_of(std::string_view joint);

}  // namespace myriad
