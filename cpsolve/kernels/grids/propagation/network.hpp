// AC-3 over a formula's propagators: those with the fewest rows left run first.
//
// Invariant: after `propagate` succeeds, no propagator can remove another value.
#pragma once

#include <map>

#include "grids/propagation/sums.hpp"
#include "grids/propagation/table.hpp"

namespace cpsolve {

// A formula with what is built from its tables, which all threads share.
struct Prepared {
  explicit Prepared(Formula given);

  Formula formula;
  std::map<std::pair<const Tuples*, std::vector<uint32_t>>, Supports> supports;
  std::vector<const Supports*> supports_by_table;
};

class Network {
 public:
  Network(const Prepared& prepared, const Progress& progress);

  bool propagate();
  bool assign(uint32_t variable, Value value) {
    return state.narrow(variable, [&](Value other) { return other == value; });
  }

  State state;
  std::vector<std::vector<std::pair<const TablePropagator*, size_t>>>
      tables;                        // per variable, and its position
  std::vector<SumPropagator*> sums;  // and thresholds
  SumPropagator* objective = nullptr;
  std::vector<uint64_t> failures;  // per variable, of the propagators on it

 private:
  void enqueue(Propagator& propagator);
  Propagator& dequeue();
  void wake_watchers(const Propagator* except);

  std::vector<std::unique_ptr<Propagator>> propagators_;
  std::vector<std::vector<Propagator*>> watchers_, watchers_of_fixing_;  // per variable
  std::vector<Propagator*> queue_;
};

}  // namespace cpsolve
