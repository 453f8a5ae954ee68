// Simple tabular reduction for a look-up whose inputs may match none of its rows.
//
// Invariant: the first `live_count_` of `live_` are the rows that the inputs might still match.
#pragma once

#include "grids/propagation/state.hpp"

namespace cpsolve {

class LookupPropagator final : public Propagator {
 public:
  // The definition must outlive it.
  LookupPropagator(const Definition& lookup, const State& state);

  bool propagate(State& state) override;

 private:
  bool keep_only_found(State& state, size_t position);

  const Definition& lookup_;
  std::vector<uint32_t> live_;
  uint64_t live_count_;
  std::vector<std::vector<uint64_t>> found_;  // scratch: per position, the values that rows allow
};

}  // namespace cpsolve
