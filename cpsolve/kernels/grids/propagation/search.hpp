// Any formula: propagate to a fixpoint, then branch on the variable that has failed most.
#pragma once

#include <map>

#include "grids/propagation/table.hpp"
#include "grids/reporter.hpp"

namespace cpsolve {

class GeneralSearch {
 public:
  // A non-zero seed varies the order of the search.
  GeneralSearch(Formula formula, uint64_t seed);

  // Finds the solutions in which `variables` take the values of one of the assignments. With
  // `restart`, the first assignment's search starts afresh now and then until it has a solution.
  // Each start covers everything and none is abandoned after a solution, so none is repeated.
  void run(const Variables& variables, const Tuples& assignments, bool restart,
           Reporter& reporter) const;

 private:
  class Walk;

  Formula formula_;
  uint64_t seed_;
  std::map<std::pair<const Tuples*, std::vector<uint32_t>>, Supports> supports_;
  std::vector<const Supports*> supports_by_table_;
};

}  // namespace cpsolve
