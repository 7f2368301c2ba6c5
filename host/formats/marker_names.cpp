#include "formats/marker_names.hpp"

#include <map>

#include "formats/text.hpp"

namespace myriad {
namespace {

bool is_punctuation(char c) { return static_cast<unsigned char>(c) <= ' ' || c == '_' || c == '.' || c == '-'; }

/// In lower case, without punctuation or the subject's name that Vicon puts before a colon.
std::string bare(std::string_view name) {
  std::string letters = lower_case(name.substr(name.rfind(':') + 1));
  std::erase_if(letters, is_punctuation);
  return letters;
}

std::map<std::string, std::string> joints_by_bare_name() {
  std::map<std::string, std::string> joints{
      {"hip", "pelvis"}, {"hips", "pelvis"}, {"midhip", "pelvis"}, {"chip", "pelvis"}};
  for (const char* joint : {"pelvis", "neck", "head", "head_top", "nose"}) joints[bare(joint)] = joint;
  for (const std::string side : {"left", "right"}) {
    const auto add = [&](const std::string& spelling, const std::string& part) {
      for (const std::string& mark : {side, side.substr(0, 1)}) {
        joints[mark + spelling] = joints[spelling + mark] = std::string(side).append("_").append(part);
      }
    };
    for (const std::string part : {"shoulder", "elbow", "wrist", "hip", "knee", "ankle"}) {
      add(part, part);
      add(part.substr(0, 1) + "jc", part);  // A joint centre in OpenSim's marker sets, such as RKJC.
    }
    for (const char* part : {"eye", "ear", "big_toe", "small_toe", "heel"}) add(bare(part), part);
  }
  return joints;
}

}  // namespace

std::string joint_name_of(std::string_view marker) {
  static const auto joints = joints_by_bare_name();
  const auto found = joints.find(bare(marker));
  return found != joints.end() ? found->second : std::string(marker);
}

std::string marker_name_of(std::string_view joint) {
  if (joint == "pelvis") return "Hip";
  std::string marker;
  if (joint.starts_with("left_") || joint.starts_with("right_")) {
    marker += joint[0] == 'l' ? 'L' : 'R';
    joint.remove_prefix(joint.find('_'));
  }
  bool starts_word = true;
  for (const char c : joint) {
    if (!is_punctuation(c)) marker += starts_word && c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
    starts_word = is_punctuation(c);
  }
  return marker;
}

}  // namespace myriad
