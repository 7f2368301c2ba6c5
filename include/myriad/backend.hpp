#pragma once
#include <cstddef>
#include <string>

namespace myriad {

enum class Backend { automatic, cpu, cuda };

/// A processor with its memory.
class Device {
 public:
  virtual ~Device() = default;

  /// `cpu` or `cuda`.
  virtual Backend backend() const = 0;
  virtual std::string name() const = 0;

  virtual std::size_t free_bytes() const = 0;
  /// Aligned to a cache line, and null when the memory has run out.
  virtual void* allocate(std::size_t bytes) const = 0;
  virtual void release(void* memory) const noexcept = 0;
  /// Between this device and the host, either way, after the work queued so far.
  virtual void copy(void* to, const void* from, std::size_t bytes) const = 0;
};

/// The one place where a back end is chosen: `automatic` takes a GPU if one works. Asking for `cuda` where none does
/// throws an InputError that says why. A project without CUDA can use a myriad that has it, so the second argument
/// says whether the caller's own models were compiled for a GPU.
const Device& device_for(Backend backend, bool has_cuda_code = MYRIAD_CUDA);

/// Throws OutOfMemory, whose message starts with `what`, unless the device has so many bytes free.
void require_memory(const Device& device, std::size_t bytes, const std::string& what);

/// How many threads the CPU back end uses when asked for `threads`: at most one on each core, which 0 asks for.
int thread_count(int threads);

inline const char* to_string(Backend backend) {
  if (backend == Backend::automatic) return "auto";
  return backend == Backend::cpu ? "cpu" : "cuda";
}

}  // namespace myriad
