#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "formats/line_reader.hpp"
#include "formats/text.hpp"
#include "myriad/formats/bvh.hpp"

namespace myriad {
namespace {

constexpr std::size_t max_bones = 2000;
constexpr double max_rotations = 50e6;  ///< Bones times frames: an hour of 100 bones at 120 Hz fits.

struct Channel {
  std::size_t bone;
  int axis;
  bool rotates;
};

class BvhReader {
 public:
  explicit BvhReader(const std::filesystem::path& file) : lines_(file, "a BVH clip") {}

  BvhClip read() {
    read_hierarchy();
    const double frames = labelled_number("frames", "Frames: 120");
    if (frames < 1 || frames != std::floor(frames)) refuse(fmt::format("declares {} frames; give 1 or more", frames));
    if (frames * bones().size() > max_rotations) {
      refuse(fmt::format("declares {} frames, and at most {:.0f} of this skeleton are read; export a shorter clip",
                         frames, std::floor(max_rotations / bones().size())));
    }
    clip_.frame_time = labelled_number("frametime", "Frame Time: 0.0333333");
    if (clip_.frame_time <= 0) refuse(fmt::format("the frame time is {}; give it in seconds", clip_.frame_time));
    read_motion(frames);
    return std::move(clip_);
  }

 private:
  std::vector<Bone>& bones() { return clip_.animation.bones; }

  [[noreturn]] void refuse(const std::string& message) const { throw InputError(lines_.place(), message); }

  void next_line(std::string_view awaited) {
    if (!lines_.next()) {
      refuse(lines_.damage().empty() ? fmt::format("ends before {}; give a whole BVH file", awaited)
                                     : lines_.damage() + "; copy it again");
    }
    rest_ = lines_.fields();
  }

  std::string_view word() {
    if (rest_.empty()) next_line("its MOTION section");
    const std::string_view first = rest_.front();
    rest_ = rest_.subspan(1);
    return first;
  }

  void expect(std::string_view keyword) {
    const std::string_view found = word();
    if (lower_case(found) == lower_case(keyword)) return;
    refuse(fmt::format("has {} where BVH has {}; export the clip again", excerpt(found), keyword));
  }

  double number(std::string_view field) const {
    const auto value = to_number(field);
    if (value && std::abs(*value) < 1e12) return *value;
    refuse(fmt::format("{} is not a usable number; export the clip again", excerpt(field)));
  }

  double labelled_number(std::string_view label, std::string_view example) {
    next_line(fmt::format("a line such as '{}'", example));
    const std::string line = fmt::format("{}", fmt::join(rest_, " "));
    const std::size_t colon = line.find(':');
    std::string name = lower_case(line.substr(0, colon));
    std::erase(name, ' ');
    if (name != label || colon + 1 == line.size() || colon == std::string::npos) {
      refuse(fmt::format("has {} where BVH has a line such as '{}'", excerpt(line), example));
    }
    return number(line.substr(line.find_first_not_of(' ', colon + 1)));
  }

  void read_hierarchy() {
    do {
      next_line("the word HIERARCHY");
    } while (lower_case(word()) != "hierarchy");
    expect("ROOT");
    for (int open = open_bone(-1, joint_name()); open >= 0;) {
      const std::string_view found = word();
      const std::string keyword = lower_case(found);
      if (keyword == "joint") {
        open = open_bone(open, joint_name());
      } else if (keyword == "end") {
        joint_name();
        open = open_bone(open, bones()[open].name + "_end");
      } else if (keyword == "channels") {
        read_channels(open);
      } else if (keyword == "}") {
        open = bones()[open].parent;
      } else {
        refuse(fmt::format("has {} inside the joint {}; check its braces, and that numbers have a decimal point",
                           excerpt(found), excerpt(bones()[open].name)));
      }
    }
    if (rest_.empty()) next_line("its MOTION section");
    if (lower_case(rest_.front()) == "root") refuse("has a second ROOT; export one figure to a file");
    expect("MOTION");
    if (!rest_.empty()) refuse("has more on the line of MOTION; put Frames on a line of its own");
  }

  /// The rest of the line, as names may hold blanks.
  std::string joint_name() {
    const auto brace = std::ranges::find(rest_, "{");
    std::string name = fmt::format("{}", fmt::join(rest_.begin(), brace, " "));
    rest_ = {brace, rest_.end()};
    return name;
  }

  int open_bone(int parent, std::string name) {
    if (bones().size() == max_bones) refuse(fmt::format("has over {} joints; export the body alone", max_bones));
    expect("{");
    expect("OFFSET");
    Eigen::Vector3d offset;
    for (double& coordinate : offset) coordinate = number(word());
    bones().push_back({std::move(name), parent, offset});
    return bones().size() - 1;
  }

  void read_channels(std::size_t bone) {
    const double count = number(word());
    if (count < 0 || count > 6) refuse(fmt::format("declares {} channels; a joint has 0 to 6", count));
    for (int i = 0; i < count; ++i) {
      const std::string_view found = word();
      const std::string name = lower_case(found), kind = name.substr(1);
      if (name[0] < 'x' || name[0] > 'z' || (kind != "rotation" && kind != "position")) {
        refuse(fmt::format("{} is no channel; give Xposition to Zposition, or Xrotation to Zrotation", excerpt(found)));
      }
      channels_.push_back({bone, name[0] - 'x', kind == "rotation"});
    }
  }

  void read_motion(std::size_t declared) {
    // Some exporters put a still root above the hips, and the travel on the hips.
    std::vector<int> children(bones().size());
    for (const Bone& bone : bones()) {
      if (bone.parent >= 0) ++children[bone.parent];
    }
    const std::size_t fork = std::ranges::find_if(children, [](int count) { return count != 1; }) - children.begin();

    std::vector<Posture>& frames = clip_.animation.frames;
    std::vector<Eigen::Vector3d> summed_shifts(bones().size(), Eigen::Vector3d::Zero());
    while (frames.size() < declared) {
      next_line(fmt::format("frame {} of the {} that it declares", frames.size() + 1, declared));
      frames.push_back(read_frame(fork, summed_shifts));
    }
    if (lines_.next() && to_number(lines_.fields().front())) {
      refuse(fmt::format("has more frames than the {} that it declares; correct the line 'Frames:'", declared));
    }
    for (std::size_t bone = fork + 1; bone < bones().size(); ++bone) {
      bones()[bone].offset += summed_shifts[bone] / declared;
    }
  }

  Posture read_frame(std::size_t fork, std::vector<Eigen::Vector3d>& summed_shifts) {
    if (rest_.size() != channels_.size()) {
      refuse(fmt::format("has {} values for {} channels; give a whole frame on each line, with decimal points",
                         rest_.size(), channels_.size()));
    }
    Posture posture{bones().front().offset, {bones().size(), Eigen::Quaterniond::Identity()}};
    std::vector<Eigen::Vector3d> shifts(fork + 1, Eigen::Vector3d::Zero());
    for (const auto& [bone, axis, rotates] : channels_) {
      const double value = number(word());
      if (rotates) {
        const Eigen::AngleAxisd turn(value * std::numbers::pi / 180, Eigen::Vector3d::Unit(axis));
        posture.rotations[bone] *= Eigen::Quaterniond(turn);
      } else {
        (bone <= fork ? shifts : summed_shifts)[bone][axis] += value - bones()[bone].offset[axis];
      }
    }
    Eigen::Quaterniond world_from_parent = Eigen::Quaterniond::Identity();
    for (std::size_t bone = 0; bone <= fork; ++bone) {
      posture.root += world_from_parent * shifts[bone];
      world_from_parent *= posture.rotations[bone];
    }
    return posture;
  }

  LineReader lines_;
  Fields rest_;  ///< What is unread of the current line.
  std::vector<Channel> channels_;
  BvhClip clip_;
};

}  // namespace

BvhClip read_bvh(const std::filesystem::path& file) { return BvhReader(file).read(); }

}  // namespace myriad
