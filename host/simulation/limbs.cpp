#include "simulation/limbs.hpp"

#include <fmt/format.h>

#include <cctype>

#include "formats/text.hpp"

namespace myriad {
namespace {

/// Our word for a joint, then the words of exporters. The ambiguous come last: `LeftShoulder` is the collar bone
/// wherever there is a `LeftArm` too.
struct Naming {
  std::string_view ours;
  std::vector<std::string> words;
};

const std::array<Naming, 3> arm_names{{{"shoulder", {"upperarm", "uparm", "humerus", "shldr", "arm", "shoulder"}},
                                       {"elbow", {"elbow", "forearm", "lowerarm", "lowarm", "radius"}},
                                       {"wrist", {"wrist", "hand"}}}};
const std::array<Naming, 3> leg_names{{{"hip", {"upleg", "upperleg", "thigh", "femur", "hip"}},
                                       {"knee", {"knee", "lowerleg", "lowleg", "shin", "calf", "tibia", "leg"}},
                                       {"ankle", {"ankle", "foot"}}}};

/// Whether `name` spells `wanted`, apart from case, punctuation and a prefix such as `mixamorig:` or `Bip01 `.
bool spells(std::string_view name, std::string_view wanted) {
  for (; !name.empty() && !wanted.empty(); name.remove_suffix(1)) {
    const unsigned char last = name.back();
    if (std::isalnum(last) == 0) continue;
    if (std::tolower(last) != wanted.back()) return false;
    wanted.remove_suffix(1);
  }
  return wanted.empty() && (name.empty() || std::isalnum(static_cast<unsigned char>(name.back())) == 0);
}

std::size_t find_joint(const Animation& animation, const std::string& side, const Naming& naming) {
  const std::string letter = side.substr(0, 1);
  for (const std::string& word : naming.words) {
    for (std::size_t bone = 0; bone < animation.bones.size(); ++bone) {
      for (const std::string& wanted : {side + word, letter + word, word + side, word + letter}) {
        if (spells(animation.bones[bone].name, wanted)) return bone;
      }
    }
  }
  const std::string space = side.empty() ? "" : " ";
  throw ClipError(
      fmt::format("has no joint that is named as a {0}{1}{2}; give a clip of a person, or name that joint "
                  "'{0}{3}{2}'",
                  side, space, naming.ours, side.empty() ? "" : "_"));
}

std::size_t common_ancestor(const Animation& animation, std::size_t a, std::size_t b) {
  while (a != b) {
    std::size_t& later = a > b ? a : b;
    later = animation.bones[later].parent;
  }
  return a;
}

/// The joint that lies furthest beyond `start`, along the bones.
std::size_t find_tip(const Animation& animation, std::size_t start) {
  std::vector<double> reach(animation.bones.size(), -1);
  reach[start] = 0;
  std::size_t tip = start;
  for (std::size_t index = start + 1; index < reach.size(); ++index) {
    const Bone& bone = animation.bones[index];
    if (reach[bone.parent] >= 0) reach[index] = reach[bone.parent] + bone.offset.norm();
    if (reach[index] > reach[tip]) tip = index;
  }
  return tip;
}

Limbs::Chain find_chain(const Animation& animation, const std::string& side, const std::array<Naming, 3>& names) {
  Limbs::Chain chain{};
  for (std::size_t i = 0; i < names.size(); ++i) {
    chain[i] = find_joint(animation, side, names[i]);
    if (i > 0 && (chain[i] == chain[i - 1] || common_ancestor(animation, chain[i - 1], chain[i]) != chain[i - 1])) {
      throw ClipError(fmt::format("the {} {}, {}, does not hang from the {}, {}; check the joints' names", side,
                                  names[i].ours, excerpt(animation.bones[chain[i]].name), names[i - 1].ours,
                                  excerpt(animation.bones[chain[i - 1]].name)));
    }
  }
  chain[3] = find_tip(animation, chain[2]);
  return chain;
}

}  // namespace

Limbs find_limbs(const Animation& animation) {
  const std::array legs{find_chain(animation, "left", leg_names), find_chain(animation, "right", leg_names)};
  const std::array arms{find_chain(animation, "left", arm_names), find_chain(animation, "right", arm_names)};
  return {.pelvis = common_ancestor(animation, legs[0][0], legs[1][0]),
          .chest = common_ancestor(animation, arms[0][0], arms[1][0]),
          .head = find_joint(animation, "", {"head", {"head"}}),
          .arms = arms,
          .legs = legs};
}

}  // namespace myriad
