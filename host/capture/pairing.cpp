#include "capture/pairing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "formats/text.hpp"
#include "myriad/error.hpp"

namespace myriad {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

struct Name {
  /// `vid01-camA` has the words vid, 1, cam and a.
  explicit Name(const std::string& text) : exact(text), lower(lower_case(text)) {
    unsigned char before = ' ';
    const auto is_in_word = [](unsigned char c) { return std::isalnum(c) != 0 || c > 127; };
    for (std::size_t i = 0; i < text.size(); before = text[i++]) {
      const unsigned char c = text[i];
      if (!is_in_word(c)) continue;
      const bool is_hump = std::islower(before) != 0 && std::isupper(c) != 0;
      if (!is_in_word(before) || is_digit(before) != is_digit(c) || is_hump) words.emplace_back();
      if (words.back() == "0") words.back().clear();
      words.back() += lower[i];
    }
    std::ranges::copy_if(words, std::back_inserter(numbers), [](const std::string& word) { return is_digit(word[0]); });
  }

  std::string exact, lower;
  std::vector<std::string> words, numbers;
};

/// The kind of match, which is 0 for none, and how many words or numbers agree.
using Fit = std::pair<int, std::size_t>;

Fit fit(const Name& camera, const Name& input) {
  if (camera.exact == input.exact) return {4, 0};
  if (camera.lower == input.lower) return {3, 0};
  const bool has_letters = camera.words.size() > camera.numbers.size();
  const auto found = std::search(input.words.begin(), input.words.end(), camera.words.begin(), camera.words.end());
  if (has_letters && found != input.words.end()) return {2, camera.words.size()};
  const std::size_t shared = std::min(camera.numbers.size(), input.numbers.size());
  if (shared == 0 || !std::equal(camera.numbers.end() - shared, camera.numbers.end(), input.numbers.end() - shared))
    return {};
  return {1, shared};
}

/// The indices with the best fit, if any fits.
std::vector<std::size_t> best_of(const std::vector<Fit>& fits) {
  const auto best = std::ranges::max_element(fits);
  std::vector<std::size_t> indices;
  for (std::size_t i = 0; i < fits.size(); ++i)
    if (best->first > 0 && fits[i] == *best) indices.push_back(i);
  return indices;
}

/// Cameras 0 to 3 with inputs 1 to 4 would pair, and each pair would be wrong.
void refuse_shifted_numbers(const std::vector<Name>& cameras, const std::vector<Name>& inputs) {
  const auto first_of_count = [](const std::vector<Name>& names) {
    std::set<std::string> numbers;
    for (const Name& name : names) numbers.insert(name.numbers.empty() ? "" : name.numbers.back());
    const std::size_t first = numbers.contains("0") ? 0 : 1;
    for (std::size_t i = 0; i < names.size(); ++i)
      if (!numbers.contains(std::to_string(first + i))) return -1;
    return static_cast<int>(first);
  };
  const int of_cameras = first_of_count(cameras), of_inputs = first_of_count(inputs);
  if (cameras.size() != inputs.size() || of_cameras < 0 || of_inputs < 0 || of_cameras == of_inputs) return;
  throw InputError(fmt::format("these are numbered from {}, and the calibration's cameras from {}; number both alike",
                               of_inputs, of_cameras));
}

}  // namespace

std::vector<std::optional<std::size_t>> pair_by_name(std::span<const std::string> cameras,
                                                     std::span<const std::string> inputs) {
  const std::vector<Name> camera_names(cameras.begin(), cameras.end()), input_names(inputs.begin(), inputs.end());
  refuse_shifted_numbers(camera_names, input_names);

  std::vector<std::vector<Fit>> claims(cameras.size(), std::vector<Fit>(inputs.size()));
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    std::vector<Fit> fits(cameras.size());
    std::ranges::transform(camera_names, fits.begin(), [&](const Name& name) { return fit(name, input_names[input]); });
    const auto best = best_of(fits);
    if (best.size() > 1) {
      throw InputError(fmt::format("{} could belong to camera {} or {}; give it its camera's name", inputs[input],
                                   cameras[best[0]], cameras[best[1]]));
    }
    if (!best.empty()) claims[best[0]][input] = fits[best[0]];
  }

  std::vector<std::optional<std::size_t>> pairs(inputs.size());
  for (std::size_t camera = 0; camera < cameras.size(); ++camera) {
    const auto best = best_of(claims[camera]);
    if (best.size() > 1) {
      throw InputError(fmt::format("both {} and {} could belong to camera {}; keep one of them here", inputs[best[0]],
                                   inputs[best[1]], cameras[camera]));
    }
    if (!best.empty()) pairs[best[0]] = camera;
  }
  return pairs;
}

std::string listed(std::span<const std::string> names) {
  constexpr std::size_t most = 6;
  if (names.size() <= most) return fmt::format("{}", fmt::join(names, ", "));
  return fmt::format("{} and {} more", fmt::join(names.first(most - 1), ", "), names.size() - most + 1);
}

}  // namespace myriad
