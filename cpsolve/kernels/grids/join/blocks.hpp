// Clustered blocks: words are dealt so that a typical look-up can skip most of the blocks.
//
// A look-up gives a set of letters for each of some positions, and must open a block if each set
// meets the letters that the block's words have there. Blocks of alike words are seldom opened.
// Invariant: each word is in one block, and the time taken is about linear in the words.
#pragma once

#include "grids/join/words.hpp"
#include "grids/reporter.hpp"

namespace cpsolve {

inline constexpr size_t kBlockWords = 64;

// A position that look-ups restrict, and how often they allow each letter there.
struct Restriction {
  uint32_t position;
  LetterShares allowed;
};

// The rows in each block. More care is taken over a table that `is_busy`.
std::vector<RowNumbers> deal_into_blocks(const Tuples& words, std::span<const uint32_t> rows,
                                         const std::vector<Restriction>& restrictions, bool is_busy,
                                         Reporter& reporter);

}  // namespace cpsolve
