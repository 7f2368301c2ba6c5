#pragma once
#include <cxxabi.h>
#include <unistd.h>

#include <chrono>
#include <mutex>

#include "objects.hpp"

namespace myriad::python {

/// Lets other Python threads run while it lives. No Python object may be touched meanwhile.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil() { take_gil(); }

  /// For each turn of a long loop: throws KeyboardInterrupt after Ctrl-C. It takes the GIL ten times a second at most.
  void check_interrupt() {
    using namespace std::chrono_literals;
    if (Clock::now() - checked_ < 100ms) return;
    take_gil();
    const std::exception_ptr raised = PyErr_CheckSignals() != 0 ? std::make_exception_ptr(nb::python_error()) : nullptr;
    state_ = PyEval_SaveThread();
    checked_ = Clock::now();
    if (raised) std::rethrow_exception(raised);
  }

 private:
  using Clock = std::chrono::steady_clock;

  /// An interpreter that is shutting down ends its daemon threads here, by an unwinding that would abort the process.
  void take_gil() {
    try {
      PyEval_RestoreThread(state_);
    } catch (abi::__forced_unwind&) {
      for (;;) pause();
    }
  }

  PyThreadState* state_ = PyEval_SaveThread();
  Clock::time_point checked_ = Clock::now();
};

auto without_gil(auto work) {
  const WithoutGil released;
  return work();
}

/// An object that Python's threads take turns at. In `__init__`, make the T first, and only then the Guarded.
template <class T>
class Guarded {
 public:
  explicit Guarded(T value) : value_(std::move(value)) {}

  /// Calls `work(T&)`, or `work(T&, WithoutGil&)`, without the GIL. Ctrl-C is heeded before it starts.
  auto use(auto work) {
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    WithoutGil released;
    const std::scoped_lock lock(mutex_);
    if constexpr (requires { work(value_, released); })
      return work(value_, released);
    else
      return work(value_);
  }

 private:
  std::mutex mutex_;
  T value_;
};

}  // namespace myriad::python
