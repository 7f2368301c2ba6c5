#include "myriad/skeleton.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <numbers>

#include "body/anatomy.hpp"
#include "myriad/error.hpp"
#include "settings/config_file.hpp"

namespace myriad {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

void allow_only(const Json& entry, std::initializer_list<std::string_view> keys) {
  if (!entry.is_object()) throw InputError("give an object in braces");
  for (const auto& item : entry.get_ref<const Json::object_t&>()) {
    if (std::ranges::find(keys, item.first) == keys.end())
      throw InputError(fmt::format("unknown key \"{}\"", item.first));
  }
}

template <class T>
T value_at(const Json& entry, const char* key, const char* wanted) {
  try {
    return entry.at(key).get<T>();
  } catch (const Json::exception&) {
    throw InputError(fmt::format("\"{}\" needs {}", key, wanted));
  }
}

Eigen::Vector3d vector_at(const Json& entry, const char* key) {
  if (!entry.contains(key)) return Eigen::Vector3d::Zero();
  const auto numbers = value_at<std::vector<double>>(entry, key, "three numbers");
  if (numbers.size() != 3) throw InputError(fmt::format("\"{}\" needs three numbers", key));
  return Eigen::Vector3d(numbers.data());
}

/// Reads each entry once as written and, if it names anything on the left, again in a mirror.
class SkeletonReader {
 public:
  explicit SkeletonReader(const Json& object) {
    allow_only(object, {"height", "joints", "points", "capsules"});
    skeleton_.height = value_at<double>(object, "height", "a number");
    skeleton_.factors = {"size"};
    read_each(object, "joints", &SkeletonReader::add_joint);
    read_each(object, "points", &SkeletonReader::add_point);
    read_each(object, "capsules", &SkeletonReader::add_capsule);
  }

  const Skeleton& skeleton() const { return skeleton_; }

 private:
  void read_each(const Json& object, const char* list, void (SkeletonReader::*add)(const Json&)) {
    const auto entries = object.contains(list) ? value_at<Json::array_t>(object, list, "a list") : Json::array_t();
    for (std::size_t i = 0; i < entries.size(); ++i) {
      try {
        mirrored_ = names_left_ = false;
        (this->*add)(entries[i]);
        mirrored_ = names_left_;
        if (mirrored_) (this->*add)(entries[i]);
      } catch (const InputError& error) {
        throw InputError(fmt::format("entry {} of \"{}\": {}", i + 1, list, error.what()));
      }
    }
  }

  std::string sided(const std::string& name) {
    names_left_ |= name.starts_with("left_");
    return mirrored_ ? body::mirror_name(name) : name;
  }

  int node_named(const std::string& name, std::size_t among) {
    const auto found = std::ranges::find(names_, sided(name));
    if (static_cast<std::size_t>(found - names_.begin()) < among) return found - names_.begin();
    throw InputError(fmt::format("\"{}\" is not among the earlier entries that it may name", name));
  }

  template <std::size_t Count>
  std::array<int, Count> factors_of(const Json& entry) {
    std::vector<std::string> given(Count, "size");
    if (entry.contains("factor") && entry["factor"].is_string()) {
      given.assign(Count, entry["factor"]);
    } else if (entry.contains("factor")) {
      given = value_at<std::vector<std::string>>(entry, "factor", "a name, or a list of names");
    }
    if (given.size() != Count) throw InputError(fmt::format("give one factor, or {}", Count));
    std::array<int, Count> factors;
    for (std::size_t k = 0; k < Count; ++k) {
      const std::string& name = given[k];
      factors[k] = std::ranges::find(skeleton_.factors, name) - skeleton_.factors.begin();
      if (factors[k] == std::ssize(skeleton_.factors)) skeleton_.factors.push_back(name);
    }
    return factors;
  }

  Skeleton::Node node_of(const Json& entry) {
    if (names_.empty()) allow_only(entry, {"name"});  // The first joint hangs from nothing, and turns freely.
    const int parent =
        names_.empty() ? -1 : node_named(value_at<std::string>(entry, "parent", "a name"), skeleton_.joints.size());
    Skeleton::Node node{sided(value_at<std::string>(entry, "name", "a name")), parent, vector_at(entry, "offset"),
                        factors_of<3>(entry)};
    if (mirrored_) node.offset.x() *= -1;
    names_.push_back(node.name);
    return node;
  }

  void add_joint(const Json& entry) {
    allow_only(entry, {"name", "parent", "offset", "factor", "centre", "x", "y", "z"});
    Skeleton::Joint joint{node_of(entry), radians_per_degree * vector_at(entry, "centre")};
    for (int axis = 0; axis < 3; ++axis) {
      const double sign = mirrored_ && axis > 0 ? -1 : 1;
      joint.centre[axis] *= sign;
      const std::string key(1, "xyz"[axis]);
      if (!entry.contains(key)) continue;
      const auto given = value_at<std::vector<double>>(entry, key.c_str(), "a list of numbers");
      if (given.size() < 2 || given.size() > 3 || given[0] >= given[1]) {
        throw InputError(fmt::format("\"{}\" needs the least and the greatest angle, and may add a stiffness", key));
      }
      const double a = sign * radians_per_degree * given[0], b = sign * radians_per_degree * given[1];
      joint.axes[axis] = {std::min(a, b), std::max(a, b), given.size() == 3 ? given[2] : 1};
    }
    skeleton_.joints.push_back(joint);
  }

  void add_point(const Json& entry) {
    allow_only(entry, {"name", "parent", "offset", "factor"});
    skeleton_.points.push_back(node_of(entry));
  }

  void add_capsule(const Json& entry) {
    allow_only(entry, {"ends", "radii", "factor"});
    const auto ends = value_at<std::vector<std::string>>(entry, "ends", "two names");
    const auto radii = value_at<std::vector<double>>(entry, "radii", "two numbers");
    if (ends.size() != 2 || radii.size() != 2) throw InputError("a capsule needs two ends and two radii");
    skeleton_.capsules.push_back({{node_named(ends[0], names_.size()), node_named(ends[1], names_.size())},
                                  {radii[0], radii[1]},
                                  factors_of<2>(entry)});
  }

  Skeleton skeleton_;
  std::vector<std::string> names_;
  bool mirrored_ = false, names_left_ = false;
};

}  // namespace

Skeleton default_skeleton() {
  return SkeletonReader(Json::parse(
#include "adult.json.inc"
                            ))
      .skeleton();
}

Skeleton read_skeleton(const std::filesystem::path& file) {
  const ConfigFile json(file);
  try {
    return body::Anatomy(SkeletonReader(json.object()).skeleton()).skeleton;  // Dealing it out checks it.
  } catch (const InputError& error) {
    throw InputError({file}, error.what());
  }
}

}  // namespace myriad
