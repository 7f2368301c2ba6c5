// The seam between the filter and its back ends. `myriad_add_model` instantiates each executor for a model in a
// translation unit of its own, with that back end's compiler and flags.
#pragma once
#include "myriad/engine/pass.hpp"

namespace myriad::engine {

template <class M>
struct CpuExecutor {
  int threads;

  /// Reads `in`, and leaves the new cloud and its summary in `out`.
  void run(const Pass<M>& pass, const CloudOf<M>& in, const CloudOf<M>& out) const;
  /// Copies out the ancestor of each draw.
  void sample(const CloudOf<M>& cloud, const Draws& draws, StateOf<M>* states) const;
};

/// The same calls, which return once their work is queued.
template <class M>
struct CudaExecutor {
  void run(const Pass<M>& pass, const CloudOf<M>& in, const CloudOf<M>& out) const;
  void sample(const CloudOf<M>& cloud, const Draws& draws, StateOf<M>* states) const;
};

}  // namespace myriad::engine
