// Counting, sorting and filtering a table's words. Invariant: all letters are below kMaxLetters.
#pragma once

#include <array>

#include "grids/bits.hpp"
#include "grids/formula.hpp"

namespace cpsolve {

// The join engine holds a set of letters in one machine word.
using LetterSet = uint64_t;
inline constexpr size_t kMaxLetters = 64;

using LetterShares = std::array<double, kMaxLetters>;
using Positions = std::vector<uint32_t>;
using RowNumbers = std::vector<uint32_t>;

// For each position, the share of the words that have each letter there.
std::vector<LetterShares> letter_shares(const Tuples& words);

// The numbers of the words, in order of their letters at the given positions.
RowNumbers sort_by_positions(const Tuples& words, const Positions& positions);

// Where a variable is in a table, or the table's length if it is not.
uint32_t position_of(const Table& table, uint32_t variable);

// The words that pass a test: the same object, if all do.
template <class Keep>
SharedTuples filtered(const SharedTuples& words, Keep&& keep) {
  RowNumbers kept;
  for (uint32_t row = 0; row < words->count; ++row) {
    if (keep((*words)[row])) kept.push_back(row);
  }
  if (kept.size() == words->count) return words;
  Tuples fewer{words->arity, kept.size(), {}};
  fewer.values.reserve(kept.size() * fewer.arity);
  for (uint32_t row : kept)
    fewer.values.insert(fewer.values.end(), (*words)[row].begin(), (*words)[row].end());
  return std::make_shared<const Tuples>(std::move(fewer));
}

// Drops the words with a letter that a crossing table lacks, where that is enough of them to be
// worth a copy. Tables that keep all their words go on sharing what is built from them.
std::vector<Table> narrowed(std::vector<Table> tables, size_t variables);

}  // namespace cpsolve
