#pragma once
#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <limits>
#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <variant>
#include <vector>

#include "myriad/pose.hpp"

namespace myriad {

using Json = nlohmann::ordered_json;

/// Where live cameras are, by their names: a device's number or path, or a URL. Credentials are never written back.
using Addresses = std::map<std::string, std::string>;

/// A matrix, row by row. A plain list is one row, and a lone number is a row of one.
using NumberRows = std::vector<std::vector<double>>;

/// A list of names, such as those of a file's columns.
using NameList = std::vector<std::string>;

/// The least and the greatest value allowed, both included. NaN and infinity never are.
struct Range {
  static constexpr double unbounded = std::numeric_limits<double>::infinity();
  double min = -unbounded, max = unbounded;
};

/// One declared setting, bound to the variable that holds it.
struct Setting {
  using Null = std::monostate;
  using Count = std::uint64_t;
  /// An enum is held as its name, and an empty optional as Null.
  using Value = std::variant<Null, bool, int, Count, double, std::vector<Count>, std::string, std::filesystem::path,
                             Pose2, Addresses, NumberRows, NameList>;

  std::string key, unit, help;
  Range range;
  std::vector<std::string> names;  ///< An enum's choices.
  bool nullable = false;
  Value type;  ///< Any value of the setting's type.
  Value default_value;
  std::function<Value()> get;
  std::function<void(const Value&)> set;

  bool is_nested() const { return key.find('.') != std::string::npos; }

  /// How the command line names it: `--initial-pose`, or `--set sensor.sigma=VALUE`.
  std::string flag() const {
    if (is_nested()) return "--set " + key + "=VALUE";
    std::string flag = "--" + key;
    std::ranges::replace(flag, '_', '-');
    return flag;
  }

  template <class T>
  bool is() const {
    return std::holds_alternative<T>(type);
  }
};

}  // namespace myriad
