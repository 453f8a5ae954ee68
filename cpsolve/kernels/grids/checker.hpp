// Tests a finished grid against the constraints that a search did not enforce on the way.
#pragma once

#include "grids/formula.hpp"

namespace cpsolve {

class Checker {
 public:
  // The formula has no derived variables.
  explicit Checker(Formula formula);

  bool accepts(const Value* values) const;

 private:
  Formula formula_;
  std::vector<std::vector<uint32_t>> sorted_rows_;  // per table, its row numbers in row order
};

}  // namespace cpsolve
