#include "formats/amcl_import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <sstream>
#include <utility>

#include "formats/text.hpp"
#include "myriad/pose.hpp"

namespace myriad {
namespace {

using Source = const AmclParameter*;  // Null if the file does not give it.
using Names = std::initializer_list<std::string_view>;

bool is_among(std::string_view word, Names words) { return std::ranges::find(words, word) != words.end(); }

/// Such as $(var name), ${NAME}, <robot_namespace> or {{ name }}.
bool is_substitution(Source source) {
  return source != nullptr && source->value.find_first_of("$<{") != std::string::npos;
}

[[noreturn]] void refuse(Source source, std::string_view remedy) {
  throw InputError(source->place, fmt::format("{} is {}; give {}", source->name, excerpt(source->value), remedy));
}

/// 0 if it is not given.
double number(Source source) {
  if (source == nullptr) return 0;
  const auto number = to_number(source->value);
  if (!number || !std::isfinite(*number)) refuse(source, "a number, such as 0.5");
  return *number;
}

bool flag(Source source) {
  const std::string word = lower_case(source->value);
  if (!is_among(word, {"true", "yes", "on", "1", "false", "no", "off", "0"})) refuse(source, "true or false");
  return is_among(word, {"true", "yes", "on", "1"});
}

Pose2 listed_pose(Source source) {
  std::vector<double> numbers;
  std::istringstream items(source->value);
  for (std::string item; std::getline(items, item, ',');) numbers.push_back(to_number(item).value_or(std::nan("")));
  const bool fits = numbers.size() == 3 || numbers.size() == 4;
  if (!fits || !is_finite(Pose2{numbers[0], numbers[1], numbers.back()}))
    refuse(source, "[x, y, yaw] or [x, y, z, yaw]");
  return {numbers[0], numbers[1], numbers.back()};
}

class Importer {
 public:
  explicit Importer(const AmclNode& node) : node_(node) {
    for (const AmclParameter& parameter : node.parameters) {
      if (Source earlier = std::exchange(latest_[lower_case(parameter.name)], &parameter))
        reasons_[earlier] = "given again further down";
    }
  }

  AmclImport run() {
    add_wheels();
    add_ranges();
    if (add_initial_pose()) add_prior();
    add_frame("bag.base_frame", "base_frame_id", {"base_link", "base_footprint"});
    add_frame("bag.odom_frame", "odom_frame_id", {"odom"});
    add_scan_topic();
    for (const AmclParameter& parameter : node_.parameters) {
      const auto reason = reasons_.try_emplace(&parameter, why_not_carried(parameter.name)).first->second;
      if (!reason.empty()) import_.left.push_back({parameter.name, std::string(reason)});
    }
    return import_;
  }

 private:
  /// The first of these that the file gives.
  Source find(Names names) const {
    for (const std::string_view name : names) {
      if (const auto found = latest_.find(name); found != latest_.end()) return found->second;
    }
    return nullptr;
  }

  /// The same, unless a launch file was to fill it in.
  Source usable(Names names) {
    const Source source = find(names);
    if (!is_substitution(source)) return source;
    reasons_[source] = "a launch file fills in its value; write the value into the file";
    return nullptr;
  }

  void leave(std::initializer_list<Source> sources, std::string_view reason) {
    for (const Source source : sources) reasons_.try_emplace(source, reason);
  }

  void carry(const char* key, const std::string& value, std::initializer_list<Source> sources) {
    AmclImport::Carried carried{key, value, {}, {}};
    for (const Source source : sources) {
      if (source == nullptr) continue;
      if (carried.sources.empty()) carried.place = source->place;
      carried.sources += (carried.sources.empty() ? "" : ", ") + source->name;
    }
    leave(sources, "");
    import_.carried.push_back(carried);
  }

  void add_wheels() {
    const Source model = usable({"robot_model_type", "odom_model_type"});
    if (model == nullptr) return;
    const std::string name = lower_case(model->value);
    if (name.find("omni") != std::string::npos) return carry("motion.wheels", "omnidirectional", {model});
    if (name.find("diff") != std::string::npos) carry("motion.wheels", "differential", {model});
  }

  void add_ranges() {
    constexpr double stock_max = 100;  // Nav2's way to say that there is no limit.
    const Source min = usable({"laser_min_range"}), max = usable({"laser_max_range"});
    if (number(min) > 0) carry("sensor.min_range", fmt::format("{}", number(min)), {min});
    if (max == nullptr || is_among(lower_case(max->value), {".inf", "inf"})) return;
    if (number(max) <= 0 || number(max) == stock_max) return;
    if (number(max) <= number(min)) refuse(max, "more than laser_min_range");
    carry("sensor.max_range", fmt::format("{}", number(max)), {max});
  }

  bool add_initial_pose() {
    const Names flags{"set_initial_pose"}, lists{"initial_pose"}, xs{"initial_pose.x", "initial_pose_x"},
        ys{"initial_pose.y", "initial_pose_y"}, yaws{"initial_pose.yaw", "initial_pose_a"};
    const Source is_set = usable(flags), list = usable(lists), x = usable(xs), y = usable(ys), yaw = usable(yaws);
    if (is_set != nullptr && !flag(is_set)) return false;
    if (std::ranges::any_of(std::array{flags, lists, xs, ys, yaws},
                            [&](Names names) { return is_substitution(find(names)); })) {
      leave({is_set, list, x, y, yaw}, "a launch file fills in part of the start; give --initial-pose");
      return false;
    }
    // Nav2 starts from the pose only when told to. ROS 1 always does, so there zeros stand for "not known".
    if (is_set == nullptr && node_.is_ros2) return false;
    const Pose2 pose = list != nullptr ? listed_pose(list) : Pose2{number(x), number(y), number(yaw)};
    if (is_set == nullptr && pose.x == 0 && pose.y == 0 && pose.yaw == 0) return false;
    carry("initial_pose", fmt::format("{},{},{}", pose.x, pose.y, wrapped(pose.yaw)), {is_set, list, x, y, yaw});
    return true;
  }

  void add_prior() {
    const auto add = [&](const char* key, std::initializer_list<Source> variances) {
      double largest = 0;
      for (const Source variance : variances) largest = std::max(largest, number(variance));
      if (largest > 0) carry(key, fmt::format("{:.4g}", std::sqrt(largest)), variances);
      leave(variances, "no start is exact; see prior.*");
    };
    add("prior.position_sd", {usable({"initial_cov_xx", "initial_pose.covariance_x"}),
                              usable({"initial_cov_yy", "initial_pose.covariance_y"})});
    add("prior.yaw_sd", {usable({"initial_cov_aa", "initial_pose.covariance_yaw"})});
  }

  /// Stock names stand in files whatever the robot calls its frames, and could fail a bag that needs no setting.
  void add_frame(const char* key, std::string_view name, Names stock) {
    const Source frame = usable({name});
    if (frame == nullptr) return;
    const std::string value = frame->value.substr(frame->value.starts_with('/') ? 1 : 0);
    if (!value.empty() && !is_among(value, stock)) carry(key, value, {frame});
  }

  void add_scan_topic() {
    const Source topic = usable({"scan_topic"});
    if (topic == nullptr || topic->value.empty()) return;
    // A relative name is within the node's namespace, if the file tells which that is.
    const std::string space = node_.name.substr(0, node_.name.rfind('/'));
    const bool is_placed =
        !topic->value.starts_with('/') && !space.empty() && space.find_first_of("*$<{") == std::string::npos;
    const std::string value = is_placed ? space + '/' + topic->value : topic->value;
    if (!is_among(value, {"scan", "/scan"})) carry("bag.scan_topics", value, {topic});
  }

  const AmclNode& node_;
  std::map<std::string, Source, std::less<>> latest_;  // By name in lower case. As in ROS, the last one counts.
  std::map<Source, std::string_view> reasons_;         // Empty for what is carried over.
  AmclImport import_;
};

/// As it is, unless that would not be safe to show.
std::string shown(const std::string& text) {
  const std::string quoted = excerpt(text);
  return quoted == "'" + text + "'" ? text : quoted;
}

/// Indented lines of names.
std::string lines_of(const std::vector<std::string>& names) {
  constexpr std::size_t most = 100, width = 100;
  std::string text, line = " ";
  for (std::size_t i = 0; i < std::min(most, names.size()); ++i) {
    const std::string item = ' ' + shown(names[i]) + (i + 1 < names.size() ? "," : "");
    if (line.size() + item.size() > width) text += std::exchange(line, " ") + '\n';
    line += item;
  }
  return text + line + (names.size() > most ? fmt::format(" and {} more\n", names.size() - most) : "\n");
}

}  // namespace

AmclImport import_amcl(const AmclNode& node) { return Importer(node).run(); }

std::string AmclImport::text() const {
  std::string text = carried.empty() ? "Nothing is carried over, so the defaults hold.\n" : "Carried over:\n";
  for (const Carried& setting : carried)
    text += fmt::format("  {} -> {} = {}\n", setting.sources, setting.key, shown(setting.value));

  std::vector<std::string> reasons;  // In the order in which they first apply.
  std::map<std::string, std::vector<std::string>> names;
  for (const Left& parameter : left) {
    if (!names.contains(parameter.reason)) reasons.push_back(parameter.reason);
    names[parameter.reason].push_back(parameter.name);
  }
  if (!left.empty()) text += "Not carried over:\n";
  for (const std::string& reason : reasons) text += fmt::format("{}      {}\n", lines_of(names[reason]), reason);
  return text;
}

}  // namespace myriad
