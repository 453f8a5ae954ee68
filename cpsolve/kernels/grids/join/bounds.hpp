// Running bounds: each leading word carries its part of a sum, so that candidates can be dropped.
//
// Invariant: whatever the later steps and the derived variables add after a step lies from
// `least_after` to `most_after`.
#pragma once

#include "grids/join/index.hpp"

namespace cpsolve {

struct RunningSum {
  RunningSum(const Sum& sum, const Formula& formula, const Weave& weave, const Index& index);

  // Whether some word of a step before the last could put it out of these bounds.
  bool can_prune(int64_t low, int64_t high) const;

  std::vector<std::vector<int64_t>> parts;       // by step, then word
  std::vector<int64_t> least_after, most_after;  // by step

 private:
  int64_t least_ = 0, most_ = 0;  // of the steps before the last
};

}  // namespace cpsolve
