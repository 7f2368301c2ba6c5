#include "myriad/formats/openpose.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <exception>
#include <nlohmann/json.hpp>

#include "formats/json_file.hpp"
#include "myriad/error.hpp"

namespace myriad {
namespace {

constexpr std::string_view wanted = "OpenPose JSON, with a list of 'people' that have 'pose_keypoints_2d'";

/// One person's points in the file's order.
using Points = std::vector<Keypoint>;

constexpr int landmark(std::string_view name) {
  return std::find(landmark_names.begin(), landmark_names.end(), name) - landmark_names.begin();
}

constexpr int none = -1;

struct Order {
  const char* name;
  std::size_t points;
  std::array<int, landmark_names.size()> places;  ///< Of each landmark among the points.
  int mid_shoulder = none, mid_hip = none;
};

/// In the order of KeypointLayout.
constexpr std::array<Order, 4> orders{{
    {"coco_17", 17, {0,  none, 1,  2,  3,  4,  5,    6,    7,    8,    9,    10,
                     11, 12,   13, 14, 15, 16, none, none, none, none, none, none}},
    {"body_25", 25, {0, none, 16, 15, 18, 17, 5, 2, 6, 3, 7, 4, 12, 9, 13, 10, 14, 11, 19, 22, 20, 23, 21, 24}, 1, 8},
    {"body_25b", 25, {0, 18, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 19, 22, 20, 23, 21, 24}},
    {"halpe_26", 26, {0, 17, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 20, 21, 22, 23, 24, 25}, 18, 19},
}};

const Order& order_of(KeypointLayout layout) { return orders.at(static_cast<std::size_t>(layout)); }

bool is_seen(const Keypoint& point) { return point.confidence > 0; }

[[noreturn]] void refuse_form(const std::filesystem::path& file, std::string_view cause) {
  throw InputError({file}, fmt::format("{}; give {}", cause, wanted));
}

void check_model(std::size_t points, const std::filesystem::path& file) {
  if (std::any_of(orders.begin(), orders.end(), [&](const Order& order) { return order.points == points; })) return;
  constexpr std::pair<std::size_t, const char*> others[] = {
      {15, "OpenPose's MPI model"}, {18, "OpenPose's own COCO model"}, {33, "BlazePose"},
      {133, "COCO-WholeBody"},      {135, "OpenPose's BODY_135"},      {136, "HALPE-136"}};
  std::string model;
  for (const auto& [count, name] : others) {
    if (count == points) model = fmt::format(", as in {}", name);
  }
  throw InputError({file}, fmt::format("a person has {} points{}; run the detector with COCO-17, BODY_25, BODY_25B or "
                                       "HALPE-26",
                                       points, model));
}

void check_pixels(const Points& points, const std::filesystem::path& file) {
  const auto is_far = [](const Keypoint& point) { return std::max(std::abs(point.x), std::abs(point.y)) > 2; };
  if (std::count_if(points.begin(), points.end(), is_seen) < 4 || std::any_of(points.begin(), points.end(), is_far))
    return;
  throw InputError({file}, "has normalised coordinates, not pixels; run OpenPose with --keypoint_scale 0");
}

Points to_points(const nlohmann::json& numbers, const std::filesystem::path& file) {
  if (numbers.size() % 3 != 0) {
    refuse_form(file,
                fmt::format("a person has {} numbers, which are not triples of x, y and confidence", numbers.size()));
  }
  const auto number = [&](std::size_t i) {
    if (numbers[i].is_null()) return std::nan("");
    if (!numbers[i].is_number())
      refuse_form(file, fmt::format("a keypoint holds a JSON {}, not a number", numbers[i].type_name()));
    return numbers[i].get<double>();
  };
  Points points(numbers.size() / 3);
  for (std::size_t i = 0; i < points.size(); ++i) {
    constexpr double farthest = 1e6;
    const double x = number(3 * i), y = number(3 * i + 1), confidence = number(3 * i + 2);
    if (confidence > 0 && std::abs(x) < farthest && std::abs(y) < farthest && (x != 0 || y != 0)) {
      points[i] = {static_cast<float>(x), static_cast<float>(y), static_cast<float>(std::min(confidence, 1.0))};
    }
  }
  return points;
}

/// Those who have any point.
std::vector<Points> read_people(const std::filesystem::path& file) {
  const nlohmann::json root = read_json_with_nan(file, wanted);
  const auto list = root.find("people");
  if (list == root.end() || !list->is_array()) refuse_form(file, "has no list of people");
  std::vector<Points> people;
  for (const nlohmann::json& person : *list) {
    if (person.empty()) continue;
    auto numbers = person.find("pose_keypoints_2d");
    if (numbers == person.end()) numbers = person.find("pose_keypoints");  // Its name before OpenPose 1.3.
    if (numbers == person.end() || !numbers->is_array()) refuse_form(file, "a person has no list of keypoints");
    Points points = to_points(*numbers, file);
    if (std::none_of(points.begin(), points.end(), is_seen)) continue;
    check_model(points.size(), file);
    check_pixels(points, file);
    people.push_back(std::move(points));
  }
  return people;
}

Keypoints to_keypoints(const Points& points, const Order& order) {
  Keypoints keypoints{};
  for (std::size_t i = 0; i < keypoints.size(); ++i) {
    if (order.places[i] != none) keypoints[i] = points[order.places[i]];
  }
  return keypoints;
}

/// The mean distance between landmarks that are close on a body. In a wrong order, they lie far apart.
double neighbour_distance(const Keypoints& person) {
  constexpr std::array<std::string_view, 2> neighbours[] = {
      {"nose", "left_eye"},       {"nose", "right_eye"},       {"left_eye", "left_ear"},
      {"right_eye", "right_ear"}, {"left_ear", "right_ear"},   {"left_shoulder", "right_shoulder"},
      {"left_hip", "right_hip"},  {"left_ankle", "left_heel"}, {"right_ankle", "right_heel"}};
  double sum = 0;
  int count = 0;
  for (const auto& [one, other] : neighbours) {
    const Keypoint &a = person[landmark(one)], &b = person[landmark(other)];
    if (!is_seen(a) || !is_seen(b)) continue;
    sum += std::hypot(a.x - b.x, a.y - b.y);
    ++count;
  }
  return count >= 2 ? sum / count : std::nan("");
}

std::optional<KeypointLayout> layout_of(const Points& points) {
  using enum KeypointLayout;
  if (points.size() == order_of(coco_17).points) return coco_17;
  if (points.size() == order_of(halpe_26).points) return halpe_26;
  const double as_25 = neighbour_distance(to_keypoints(points, order_of(body_25)));
  const double as_25b = neighbour_distance(to_keypoints(points, order_of(body_25b)));
  constexpr double margin = 1.5;
  if (margin * as_25 < as_25b) return body_25;
  if (margin * as_25b < as_25) return body_25b;
  return std::nullopt;
}

Keypoint midpoint(const Keypoints& person, std::string_view left) {
  const Keypoint &a = person[landmark(left)], &b = person[landmark(left) + 1];
  if (!is_seen(a) || !is_seen(b)) return {};
  return {(a.x + b.x) / 2, (a.y + b.y) / 2, std::min(a.confidence, b.confidence)};
}

}  // namespace

const char* to_string(KeypointLayout layout) { return order_of(layout).name; }

KeypointLayout detect_layout(std::span<const std::filesystem::path> files) {
  if (files.empty()) throw InputError("there are no keypoint files; give a folder of OpenPose JSON for each camera");
  const std::size_t sampled = std::min<std::size_t>(files.size(), 256);
  std::array<std::size_t, orders.size()> votes{};
  std::size_t people = 0, voters = 0;
  std::exception_ptr first_failure;
  for (std::size_t i = 0; i < sampled; ++i) {
    try {
      for (const Points& points : read_people(files[i * files.size() / sampled])) {
        ++people;
        if (const auto layout = layout_of(points)) ++votes[static_cast<std::size_t>(*layout)], ++voters;
      }
    } catch (const InputError&) {
      // One bad file must not hide what the others show.
      if (!first_failure) first_failure = std::current_exception();
    }
  }
  const Place folder{files.front().parent_path()};
  if (people == 0 && first_failure) std::rethrow_exception(first_failure);
  if (people == 0) {
    throw InputError(folder, fmt::format("nobody is in view in {} keypoint files spread over the recording; check the "
                                         "detector's output, or set keypoint_layout",
                                         sampled));
  }
  const auto most = std::max_element(votes.begin(), votes.end());
  if (*most < 0.8 * voters || *most < 0.2 * people) {
    std::vector<std::string> counts(orders.size());
    for (std::size_t i = 0; i < orders.size(); ++i) counts[i] = fmt::format("{} like {}", votes[i], orders[i].name);
    throw InputError(folder, fmt::format("the keypoints' order is unclear: of {} people, {}; use one model for all "
                                         "cameras, and name it in the setting keypoint_layout",
                                         people, fmt::join(counts, ", ")));
  }
  return static_cast<KeypointLayout>(most - votes.begin());
}

std::vector<Keypoints> read_openpose(const std::filesystem::path& file, KeypointLayout layout) {
  const Order& order = order_of(layout);
  std::vector<Keypoints> people;
  for (const Points& points : read_people(file)) {
    if (points.size() != order.points) {
      throw InputError({file},
                       fmt::format("a person has {} points, but {} has {}; use one model for all files, and check "
                                   "the setting keypoint_layout",
                                   points.size(), order.name, order.points));
    }
    people.push_back(to_keypoints(points, order));
  }
  return people;
}

void write_openpose(std::ostream& out, std::span<const Keypoints> people, KeypointLayout layout) {
  const Order& order = order_of(layout);
  std::vector<std::string> entries;
  for (const Keypoints& person : people) {
    Points points(order.points);
    for (std::size_t i = 0; i < person.size(); ++i) {
      if (order.places[i] != none) points[order.places[i]] = person[i];
    }
    if (order.mid_shoulder != none) points[order.mid_shoulder] = midpoint(person, "left_shoulder");
    if (order.mid_hip != none) points[order.mid_hip] = midpoint(person, "left_hip");
    std::vector<std::string> triples;
    for (const Keypoint& point : points) {
      triples.push_back(is_seen(point) ? fmt::format("{},{},{}", point.x, point.y, point.confidence) : "0,0,0");
    }
    entries.push_back(fmt::format(R"({{"person_id":[-1],"pose_keypoints_2d":[{}]}})", fmt::join(triples, ",")));
  }
  out << fmt::format(R"({{"version":1.3,"people":[{}]}})", fmt::join(entries, ",")) << '\n';
}

}  // namespace myriad
