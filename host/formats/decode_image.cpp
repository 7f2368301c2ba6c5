#include "formats/decode_image.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <mutex>
#include <opencv2/imgcodecs.hpp>
#include <optional>

namespace myriad {
namespace {

bool may_mute = true;

/// OpenCV and libpng write their complaints straight to standard error, and have no switch for it.
/// Threads decode side by side: the first to start mutes it, and the last to finish restores it.
class MutedStderr {
 public:
  MutedStderr() {
    const std::lock_guard lock(mutex);
    if (holders++ > 0) return;
    saved = dup(STDERR_FILENO);
    const int null = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(null, STDERR_FILENO);
    close(null);
  }
  MutedStderr(const MutedStderr&) = delete;
  MutedStderr& operator=(const MutedStderr&) = delete;
  ~MutedStderr() {
    const std::lock_guard lock(mutex);
    if (--holders > 0) return;
    dup2(saved, STDERR_FILENO);
    close(saved);
  }

 private:
  static inline std::mutex mutex;
  static inline int holders = 0, saved = -1;
};

/// OpenCV would make up the missing rows.
bool is_cut_off_jpeg(std::string_view bytes) {
  return bytes.starts_with("\xFF\xD8") && bytes.find("\xFF\xD9", bytes.rfind("\xFF\xDA")) == std::string_view::npos;
}

}  // namespace

void never_mute_stderr() { may_mute = false; }

cv::Mat decode_image(const std::string& bytes, int mode) {
  if (is_cut_off_jpeg(bytes)) return {};
  std::optional<MutedStderr> muted;
  if (may_mute) muted.emplace();
  try {
    return cv::imdecode({bytes.data(), static_cast<int>(bytes.size())}, mode);
  } catch (const cv::Exception&) {
    return {};
  }
}

}  // namespace myriad
