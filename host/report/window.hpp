#pragma once
#include <memory>
#include <opencv2/core/mat.hpp>
#include <string>

struct xcb_connection_t;

namespace myriad {

/// A window on the user's desktop. Make it before the work starts, and use it from the main thread.
class Window {
 public:
  /// Throws an InputError if there is no display.
  explicit Window(std::string title);
  ~Window();

  /// Shows an 8-bit BGR picture, without waiting. False, and it stays so, once the user has closed the window or
  /// pressed Esc or q in it, or the display has gone.
  bool show(const cv::Mat& picture);

 private:
  bool has_display() const;

  std::string title_;
  // OpenCV's toolkit ends the program when it misses its display, so this connection is asked first.
  std::unique_ptr<xcb_connection_t, void (*)(xcb_connection_t*)> display_;
  bool is_shown_ = false, is_dismissed_ = false;
};

}  // namespace myriad
