#pragma once
#include <arpa/inet.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <functional>
#include <opencv2/imgcodecs.hpp>
#include <stdexcept>
#include <thread>

namespace myriad::test {

/// A network camera on loopback, for one client: JPEG pictures in one endless HTTP response.
class MjpegServer {
 public:
  /// `picture` is asked for each frame in turn. An empty one hangs up.
  explicit MjpegServer(std::function<cv::Mat(int)> picture, int period_ms = 5) : picture_(std::move(picture)) {
    sockaddr_in address{AF_INET, 0, {htonl(INADDR_LOOPBACK)}, {}};
    socklen_t size = sizeof address;
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    if (bind(listener_, generic, size) != 0 || listen(listener_, 1) != 0 || getsockname(listener_, generic, &size) != 0)
      throw std::runtime_error("cannot listen on loopback");
    port_ = ntohs(address.sin_port);
    thread_ = std::jthread([this, period_ms](const std::stop_token& token) { serve(token, period_ms); });
  }
  ~MjpegServer() {
    hang_up();
    close(listener_);
  }

  std::string url(std::string_view user = "") const { return fmt::format("http://{}127.0.0.1:{}/live", user, port_); }
  int sent() const { return sent_; }

  /// Sends nothing, but keeps the connection.
  void stall(bool is_stalled = true) { is_stalled_ = is_stalled; }

  void hang_up() {
    thread_.request_stop();
    shutdown(listener_, SHUT_RDWR);
  }

 private:
  void serve(const std::stop_token& token, int period_ms) {
    const int client = accept4(listener_, nullptr, nullptr, SOCK_CLOEXEC);
    if (client < 0) return;
    const auto say = [&](std::string_view text) { return send(client, text.data(), text.size(), MSG_NOSIGNAL) > 0; };
    std::array<char, 4096> request{};
    bool is_open = recv(client, request.data(), request.size(), 0) > 0 &&
                   say("HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=frame\r\n\r\n");
    for (; is_open && !token.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(period_ms))) {
      if (is_stalled_) continue;
      const cv::Mat picture = picture_(sent_);
      if (picture.empty()) break;
      std::vector<uchar> jpeg;
      cv::imencode(".jpg", picture, jpeg);
      is_open = say(fmt::format("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n{}\r\n", jpeg.size(),
                                std::string(jpeg.begin(), jpeg.end())));
      ++sent_;
    }
    close(client);
  }

  std::function<cv::Mat(int)> picture_;
  int listener_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0), port_ = 0;
  std::atomic<int> sent_ = 0;
  std::atomic<bool> is_stalled_ = false;
  std::jthread thread_;
};

}  // namespace myriad::test
