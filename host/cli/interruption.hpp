#pragma once
#include <csignal>

namespace myriad {

/// While it lives, the first Ctrl-C, SIGTERM or hang-up only raises a flag, so that a run can stop and keep its
/// results. A second one ends the program at once.
class Interruption {
 public:
  Interruption() {
    handle_with([](int /*signal*/) { raised = 1; });
  }
  Interruption(const Interruption&) = delete;
  Interruption& operator=(const Interruption&) = delete;
  ~Interruption() { handle_with(SIG_DFL); }

  explicit operator bool() const { return raised != 0; }

 private:
  static void handle_with(void (*handler)(int)) {
    struct sigaction action {};
    action.sa_handler = handler;
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) sigaction(signal, &action, nullptr);
  }

  static inline volatile std::sig_atomic_t raised = 0;
};

}  // namespace myriad
