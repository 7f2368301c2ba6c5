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
  /// Copies out the ancestor of each draw, followed back through the links.
  void sample(const CloudOf<M>& cloud, const Draws& draws, Span<Link<dimension<M>>> links, StateOf<M>* states) const;
};

/// The same calls, which return once their work is queued.
template <class M>
struct CudaExecutor {
  void run(const Pass<M>& pass, const CloudOf<M>& in, const CloudOf<M>& out) const;
  void sample(const CloudOf<M>& cloud, const Draws& draws, Span<Link<dimension<M>>> links, StateOf<M>* states) const;
  /// One pass for each member of a bank, in one launch.
  void run(const Pass<M>& pass, Span<Member<M>> members, const CloudOf<M>& in, const CloudOf<M>& out) const;
};

}  // namespace myriad::engine
