// Symmetric squares: a cell-by-cell trie walk over the cells on and above the diagonal.
#pragma once

#include "grids/checker.hpp"
#include "grids/reporter.hpp"
#include "grids/trie.hpp"

namespace cpsolve {

class SymmetricSearch {
 public:
  // The variables are the cells on and above the diagonal, row by row.
  SymmetricSearch(const std::vector<SharedTuples>& rows, Formula checks);

  // Finds the squares whose first variables take the values of one of the prefixes.
  void run(const Tuples& prefixes, Reporter& reporter) const;

 private:
  class Walk;

  std::vector<std::shared_ptr<const Trie>> tries_;  // per row
  Checker checker_;
};

}  // namespace cpsolve
