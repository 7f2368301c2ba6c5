#include "capture/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "capture/pairing.hpp"
#include "formats/text.hpp"
#include "myriad/body_tracker.hpp"
#include "myriad/error.hpp"
#include "settings/credentials.hpp"

namespace myriad {
namespace {

namespace fs = std::filesystem;
using Role = Input::Role;

constexpr std::size_t max_inputs = 2000;

bool has_extension(const fs::path& file, std::initializer_list<std::string_view> extensions) {
  return std::ranges::count(extensions, lower_case(file.extension().string())) > 0;
}

bool is_video(const fs::path& file) {
  return has_extension(file, {".mp4", ".m4v", ".mov", ".avi", ".mkv", ".webm", ".mpg", ".mpeg", ".mts", ".m2ts", ".ts",
                              ".wmv", ".flv", ".ogv", ".mxf", ".y4m", ".3gp"});
}

bool is_frame(const fs::path& file, Role role) {
  return role == Role::keypoints ? has_extension(file, {".json"}) : is_image(file);
}

const char* wanted(Role role) {
  if (role == Role::keypoints) return "a folder of OpenPose JSON files";
  return role == Role::background ? "an image or a video" : "a video or a folder of images";
}

/// In order, without the hidden files that macOS and editors leave.
std::vector<fs::path> contents(const fs::path& folder, std::error_code& error) {
  std::vector<fs::path> paths;
  for (const auto& entry : fs::directory_iterator(folder, error))
    if (!entry.path().filename().string().starts_with('.')) paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

/// The inputs of one setting, before they have cameras.
struct Offer {
  Role role;
  std::string place;
  std::vector<std::string> names{}, addresses{};
};

Offer offer_of(Role role, const fs::path& folder) {
  Offer offer{role, folder.string()};
  std::error_code error, ignored;
  for (const fs::path& path : contents(folder, error)) {
    const bool is_folder = is_directory(path, ignored);
    const bool fits =
        is_folder ? std::ranges::any_of(contents(path, ignored), [&](const fs::path& in) { return is_frame(in, role); })
                  : role != Role::keypoints && (is_video(path) || (role == Role::background && is_image(path)));
    if (!fits) continue;
    offer.names.push_back(is_folder ? path.filename() : path.stem());
    offer.addresses.push_back(path);
  }
  if (!offer.names.empty()) return offer;
  const std::string cause = error ? "cannot be read as a folder (" + error.message() + ")" : "holds nothing to use";
  throw InputError({folder}, fmt::format("{}; give a folder that has {} for each camera", cause, wanted(role)));
}

Offer offer_of(Role role, const std::string& setting, const Addresses& streams) {
  Offer offer{role, setting};
  for (const auto& [name, address] : streams) {
    offer.names.push_back(name);
    offer.addresses.push_back(address);
  }
  return offer;
}

std::vector<Offer> offers_of(const CaptureSettings& settings) {
  std::vector<Offer> offers;
  if (!settings.videos.empty()) offers.push_back(offer_of(Role::video, settings.videos));
  if (!settings.masks.empty()) offers.push_back(offer_of(Role::mask, settings.masks));
  if (!settings.keypoints.empty()) offers.push_back(offer_of(Role::keypoints, settings.keypoints));
  if (settings.is_live() && !offers.empty())
    throw InputError("streams are live, and videos, masks and keypoints are recorded; give one kind or the other");
  if (!settings.streams.empty()) offers.push_back(offer_of(Role::video, "streams", settings.streams));
  if (!settings.mask_streams.empty()) offers.push_back(offer_of(Role::mask, "mask_streams", settings.mask_streams));
  if (offers.empty()) throw InputError("there is nothing to track; give --videos, --masks, --keypoints or --streams");
  if (!settings.backgrounds.empty() && offers[0].role == Role::video)
    offers.push_back(offer_of(Role::background, settings.backgrounds));
  return offers;
}

std::vector<std::optional<std::size_t>> pairs_of(const Offer& offer, const std::vector<std::string>& cameras) {
  try {
    if (offer.names.size() > max_inputs)
      throw InputError(fmt::format("holds {} inputs; give one for each camera", offer.names.size()));
    auto pairs = pair_by_name(cameras, offer.names);
    if (std::ranges::any_of(pairs, &std::optional<std::size_t>::has_value)) return pairs;
    throw InputError(fmt::format("has {}, but the calibration's cameras are {}; name each input after its camera",
                                 listed(offer.names), listed(cameras)));
  } catch (const InputError& error) {
    throw InputError({offer.place}, error.what());
  }
}

/// A name's numbers, from the last to the first.
std::vector<std::int64_t> numbers_in(std::string_view name) {
  constexpr std::string_view digits = "0123456789";
  constexpr std::int64_t huge = std::int64_t{1} << 62;
  std::vector<std::int64_t> numbers;
  for (std::size_t last = 0; (last = name.find_last_of(digits)) != std::string_view::npos;) {
    const std::size_t first = name.find_last_not_of(digits, last) + 1;
    std::int64_t number = huge;
    std::from_chars(name.data() + first, name.data() + last + 1, number);
    numbers.push_back(std::min(number, huge));
    name = name.substr(0, first);
  }
  return numbers;
}

}  // namespace

std::string Input::shown() const { return without_credentials(address); }

std::string Input::owner() const { return camera_name.empty() ? "" : fmt::format("camera {}: ", camera_name); }

const char* to_string(Role role) { return std::array{"video", "mask", "keypoints", "background"}[int(role)]; }

bool is_image(const fs::path& file) {
  return has_extension(file, {".png", ".jpg", ".jpeg", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm", ".pbm"});
}

PairedInputs find_inputs(const CaptureSettings& settings, const std::vector<Camera>& cameras) {
  std::vector<std::string> names(cameras.size());
  std::ranges::transform(cameras, names.begin(), &Camera::name);
  const std::vector<Offer> offers = offers_of(settings);

  PairedInputs paired;
  if (!settings.backgrounds.empty() && offers.back().role != Role::background)
    paired.warnings.emplace_back("the backgrounds are of no use without videos");
  std::vector<std::vector<Input>> inputs_of(cameras.size());
  for (const Offer& offer : offers) {
    const auto pairs = pairs_of(offer, names);
    std::vector<std::string> spare;
    for (std::size_t i = 0; i < pairs.size(); ++i) {
      if (!pairs[i]) {
        spare.push_back(offer.names[i]);
        continue;
      }
      std::vector<Input>& inputs = inputs_of[*pairs[i]];
      const bool has_video = !inputs.empty() && inputs[0].role == Role::video;
      if (offer.role != Role::background || has_video)
        inputs.push_back({offer.role, 0, names[*pairs[i]], offer.addresses[i]});
    }
    if (!spare.empty())
      paired.warnings.push_back(fmt::format("{}: left out for want of a camera: {}", offer.place, listed(spare)));
  }

  std::vector<std::string> used, spare;
  for (std::size_t i = 0; i < cameras.size(); ++i) {
    (inputs_of[i].empty() ? spare : used).push_back(names[i]);
    if (inputs_of[i].empty()) continue;
    for (Input& input : inputs_of[i]) paired.inputs.emplace_back(std::move(input)).camera = paired.cameras.size();
    paired.cameras.push_back(cameras[i]);
    for (const Offer& offer : offers) {
      const bool is_expected = offer.role != Role::background || inputs_of[i][0].role == Role::video;
      if (is_expected && std::ranges::count(inputs_of[i], offer.role, &Input::role) == 0)
        paired.warnings.push_back(fmt::format("{}: camera {} has no {}", offer.place, names[i], to_string(offer.role)));
    }
  }
  if (used.size() < 2 || used.size() > max_cameras) {
    const std::string found = used.size() < 2 ? fmt::format("only camera {} has", used[0])
                                              : fmt::format("{} cameras ({}) have", used.size(), listed(used));
    throw InputError({offers[0].place},
                     fmt::format("{} both an input and a calibration; give 2 to {} cameras", found, max_cameras));
  }
  if (!spare.empty()) paired.warnings.push_back("cameras left out for want of an input: " + listed(spare));
  return paired;
}

std::map<std::int64_t, std::string> numbered_files(const Input& folder) {
  std::error_code ignored;
  std::vector<std::pair<std::vector<std::int64_t>, std::string>> files;
  for (const fs::path& file : contents(folder.address, ignored)) {
    auto numbers = numbers_in(file.stem().string());
    if (is_frame(file, folder.role) && !numbers.empty()) files.emplace_back(std::move(numbers), file.filename());
  }
  if (files.empty())
    throw InputError(folder.place() + " has no numbered files; put each frame's number in its name, as in 0001");

  const std::vector<std::int64_t>& first = files[0].first;
  std::size_t varying = first.size();
  for (const auto& file : files)
    varying = std::min<std::size_t>(varying, std::ranges::mismatch(first, file.first).in1 - first.begin());
  if (varying == first.size()) varying = 0;

  std::map<std::int64_t, std::string> by_number;
  for (const auto& [numbers, name] : files) {
    const auto [entry, is_new] = by_number.emplace(numbers[std::min(varying, numbers.size() - 1)], name);
    if (is_new) continue;
    throw InputError(fmt::format("{} has both {} and {} for frame {}; keep one recording in a folder", folder.place(),
                                 entry->second, name, entry->first));
  }
  return by_number;
}

}  // namespace myriad
