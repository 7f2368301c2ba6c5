#pragma once
#include <cstdint>
#include <memory>

#include "capture/inputs.hpp"
#include "myriad/view.hpp"

namespace myriad {

/// The frames of one recorded input, read once from start to end.
class Source {
 public:
  enum class Outcome { read, missing, ended };

  /// What is known before reading.
  struct Facts {
    std::int64_t first = 0, last = 0;  ///< The frames' numbers. A video's last is only what its header says.
    std::int64_t files = 0;            ///< 0 for a video.
    double fps = 0;                    ///< 0 where none is stated.
    cv::Size size{};                   ///< Empty for keypoints.
  };

  virtual ~Source() = default;

  /// Fills in its own part of the view. Numbers must rise. A damaged frame is an InputError, and reading may go on.
  virtual Outcome read(std::int64_t number, View& view) = 0;

  const Facts& facts() const { return facts_; }

 protected:
  Facts facts_;
};

/// Throws an InputError that names the camera unless the first frame can be read. Only keypoints need the layout.
std::unique_ptr<Source> open_source(const Input& input, KeypointLayout layout = {});

/// Puts an 8-bit BGR picture into a view, as its image or as its mask.
void set_picture(View& view, Input::Role role, const cv::Mat& picture);

/// Gives a camera that has no size that of its input, and refuses an input of another size.
void settle_size(Camera& camera, const Input& input, cv::Size size);

}  // namespace myriad
