#include "report/window.hpp"

#include <fmt/core.h>
#include <xcb/xcb.h>

#include <cstdlib>
#include <opencv2/highgui.hpp>
#include <utility>

#include "myriad/error.hpp"

namespace myriad {

Window::Window(std::string title) : title_(std::move(title)), display_(xcb_connect(nullptr, nullptr), xcb_disconnect) {
  if (!has_display()) {
    const char* name = std::getenv("DISPLAY");
    throw InputError(fmt::format(
        "--show needs a display, and {}; run on a desktop, or take --video instead",
        name != nullptr && *name != 0 ? fmt::format("DISPLAY={} does not answer", name) : "DISPLAY is not set"));
  }
  cv::namedWindow(title_, cv::WINDOW_NORMAL | cv::WINDOW_KEEPRATIO | cv::WINDOW_GUI_NORMAL);
}

Window::~Window() {
  if (has_display()) cv::destroyAllWindows();
}

bool Window::show(const cv::Mat& picture) {
  is_dismissed_ = is_dismissed_ || !has_display();
  if (is_dismissed_) return false;
  if (!std::exchange(is_shown_, true)) cv::resizeWindow(title_, picture.size());
  cv::imshow(title_, picture);
  constexpr int escape = 27;
  const int key = cv::waitKey(1);
  is_dismissed_ = key == escape || key == 'q' || cv::getWindowProperty(title_, cv::WND_PROP_VISIBLE) == 0;
  return !is_dismissed_;
}

bool Window::has_display() const {
  std::free(xcb_poll_for_event(display_.get()));  // Only a read shows that the other end has hung up.
  return xcb_connection_has_error(display_.get()) == 0;
}

}  // namespace myriad
