// Predicts the size of the rectangle search, so that its order can be chosen before it starts.
//
// The model treats the letters of a row as independent draws from that row's words. It is wrong
// by a similar factor for every order, takes microseconds, and gives the same answer every time.
#pragma once

#include <array>

#include "grids/formula.hpp"

namespace cpsolve {

using LetterShares = std::array<double, kMaxLetters>;

// The share of the words that have each letter at a position.
LetterShares letter_shares(const Tuples& words, size_t position);

class Estimator {
 public:
  Estimator(std::vector<SharedTuples> rows, std::vector<SharedTuples> columns);

  // The expected number of ways to fill some rows so that every column can still become a word.
  double partial_fills(const std::vector<uint32_t>& rows) const;

  // For a square that equals its transpose as a problem, searched in the given order of rows.
  // Entry [corner][letter] is low when, beside that corner letter, the search is cheaper with
  // `letter` in the first row than in the first column.
  std::vector<LetterShares> row_costs(const std::vector<uint32_t>& order) const;

 private:
  std::vector<SharedTuples> rows_;
  std::vector<SharedTuples> columns_;
  std::vector<std::vector<LetterShares>> shares_;  // by row, then column
};

}  // namespace cpsolve
