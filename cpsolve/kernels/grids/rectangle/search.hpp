// Full rectangles, a row at a time: depth first over chunks of candidates.
#pragma once

#include <unordered_map>

#include "grids/checker.hpp"
#include "grids/rectangle/stages.hpp"
#include "grids/reporter.hpp"

namespace cpsolve {

struct RectanglePlan {
  std::vector<SharedTuples> rows;
  std::vector<SharedTuples> columns;
  std::vector<Variables> cells;  // by row, then column
  std::vector<uint32_t> row_order;
  // Empty, or for a square whose rows and columns have the same words: half of it is searched,
  // and each grid stands for its transpose too. "First" meaning first in `row_order`, that half is
  // where the first row's letters come before the first column's, in precedence[corner letter].
  std::vector<std::vector<uint32_t>> precedence;
};

class RectangleSearch {
 public:
  RectangleSearch(RectanglePlan plan, Formula checks, const std::string& path, size_t max_bytes);

  // Each prefix is a whole first row, in search order, and any leading part of the second.
  void run(const Tuples& prefixes, Reporter& reporter) const;

 private:
  class Walk;

  RectanglePlan plan_;
  Index index_;
  Checker checker_;
  Stages stages_;
  std::unordered_map<std::string, size_t> first_rows_;  // those that every column can start with
};

}  // namespace cpsolve
