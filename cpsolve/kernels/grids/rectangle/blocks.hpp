// Deals a row's words into blocks, so that a typical look-up can skip most of the blocks.
//
// A look-up gives a set of letters for each column, and must open a block if each set meets the
// letters that the block's words have in that column. Blocks of alike words are seldom opened.
#pragma once

#include "grids/rectangle/estimate.hpp"

namespace cpsolve {

inline constexpr size_t kBlockLanes = 4;  // 64-bit words in a block's bitset
inline constexpr size_t kBlockWords = 64 * kBlockLanes;
inline constexpr size_t kPageBlocks = 64;  // blocks that one 64-bit summary covers

constexpr size_t pages_for(size_t blocks) { return (blocks + kPageBlocks - 1) / kPageBlocks; }

// The word numbers in each block. `asked[column][letter]` is how often look-ups allow a letter.
// More care is taken over a row that `is_busy`.
std::vector<std::vector<uint32_t>> deal_into_blocks(const Tuples& words,
                                                    const std::vector<LetterShares>& asked,
                                                    bool is_busy);

}  // namespace cpsolve
