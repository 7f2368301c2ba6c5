#include "capture/capture.hpp"

#include <algorithm>
#include <cmath>
#include <future>

#include "capture/background.hpp"
#include "capture/live_feed.hpp"
#include "capture/recorded_feed.hpp"
#include "myriad/error.hpp"

namespace myriad {

using Role = Input::Role;

Capture::Capture(CaptureSettings settings, const std::function<void()>& on_sample) : settings_(std::move(settings)) {
  const Calibration calibration = read_calibration(settings_.calibration, settings_.hints());
  PairedInputs paired = find_inputs(settings_, calibration.cameras);
  studio_ = {.cameras = std::move(paired.cameras), .up = calibration.up};
  inputs_ = std::move(paired.inputs);
  warnings_ = calibration.warnings;
  warnings_.insert(warnings_.end(), paired.warnings.begin(), paired.warnings.end());

  // A recording's faults show before the slow estimate of its backgrounds; streams start only once all else is ready.
  if (!settings_.is_live()) rewind();
  find_backgrounds(on_sample);
  if (settings_.is_live()) rewind();

  for (Camera& camera : studio_.cameras) {
    if (camera.width > 0) continue;
    camera.width = static_cast<int>(std::lround(2 * camera.matrix(0, 2)));
    camera.height = static_cast<int>(std::lround(2 * camera.matrix(1, 2)));
  }
}

const Input* Capture::find(std::size_t camera, Role role) const {
  const auto found =
      std::ranges::find_if(inputs_, [&](const Input& input) { return input.camera == camera && input.role == role; });
  return found == inputs_.end() ? nullptr : &*found;
}

void Capture::find_backgrounds(const std::function<void()>& on_sample) {
  // Stills are decoded side by side. Videos take turns, as the samples of each fill much memory.
  std::vector<std::future<cv::Mat>> stills(studio_.cameras.size());
  for (const Input& input : inputs_) {
    if (input.role == Role::background && is_image(input.address))
      stills[input.camera] = std::async(std::launch::async, [&input] { return read_background(input); });
  }
  for (std::size_t i = 0; i < studio_.cameras.size(); ++i) {
    cv::Mat& background = studio_.backgrounds.emplace_back();
    const Input *given = find(i, Role::background), *video = find(i, Role::video);
    if (given != nullptr) {
      background = stills[i].valid() ? stills[i].get() : read_background(*given, on_sample);
      settle_size(studio_.cameras[i], *given, background.size());
    } else if (video != nullptr && find(i, Role::mask) == nullptr) {
      if (settings_.is_live()) {
        throw InputError(video->place() +
                         " is live and has no background; save a picture of the empty scene from each "
                         "camera, and give their folder as --backgrounds");
      }
      background = estimate_background(*video, on_sample);
    }
  }
}

void Capture::rewind() {
  std::vector<Input> moving = inputs_;
  std::erase_if(moving, [](const Input& input) { return input.role == Role::background; });
  feed_.reset();
  if (settings_.is_live())
    feed_ = std::make_unique<LiveFeed>(moving, studio_.cameras, settings_.fps);
  else
    feed_ = std::make_unique<RecordedFeed>(moving, studio_.cameras, settings_);
}

std::optional<Instant> Capture::next(const std::function<bool()>& stop) {
  std::optional<Instant> instant = feed_->next(stop);
  for (std::size_t i = 0; instant && i < instant->views.size(); ++i)
    if (View& view = instant->views[i]; studio_.backgrounds[i].empty() && view.mask.empty()) view.image.release();
  return instant;
}

std::vector<std::string> Capture::warnings() const {
  std::vector<std::string> warnings = feed_->warnings();
  warnings.insert(warnings.begin(), warnings_.begin(), warnings_.end());
  return warnings;
}

}  // namespace myriad
