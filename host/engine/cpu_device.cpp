#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <sstream>
#include <string_view>

#include "engine/devices.hpp"

namespace myriad {
namespace {

/// What follows the colon on the first line of `file` that starts with `key`.
std::string entry(const char* file, std::string_view key) {
  std::ifstream lines(file);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(key)) return line.substr(std::min(line.size(), line.find(':') + 2));
  }
  return {};
}

class Cpu final : public Device {
 public:
  Backend backend() const override { return Backend::cpu; }

  std::string name() const override {
    const std::string model = entry("/proc/cpuinfo", "model name");
    return model.empty() ? "CPU" : model;
  }

  /// Linux grants memory that it does not have and kills the process later, so the limits are read beforehand.
  std::size_t free_bytes() const override {
    rlimit address_space{};
    getrlimit(RLIMIT_AS, &address_space);
    std::size_t least = address_space.rlim_cur, value = 0;
    if (std::istringstream(entry("/proc/meminfo", "MemAvailable")) >> value) least = std::min(least, value * 1024);
    if (std::ifstream("/sys/fs/cgroup/memory.max") >> value) least = std::min(least, value);
    return least;
  }

  void* allocate(std::size_t bytes) const override {
    // Huge pages spare a large cloud most of its page faults, and a large table its misses in the TLB.
    constexpr std::size_t line = 128, huge_page = std::size_t{2} << 20;
    void* memory = nullptr;
    if (posix_memalign(&memory, bytes < huge_page ? line : huge_page, bytes) != 0) return nullptr;
    if (bytes >= huge_page) madvise(memory, bytes, MADV_HUGEPAGE);
    return memory;
  }

  void release(void* memory) const noexcept override { std::free(memory); }
  void copy(void* to, const void* from, std::size_t bytes) const override { std::memcpy(to, from, bytes); }
};

}  // namespace

const Device& cpu_device() {
  static const Cpu cpu;
  return cpu;
}

}  // namespace myriad
