// What the rectangle search looks things up in. It is built once and shared by all threads.
//
// The search keeps one trie node per column. The words that can be the next row are those whose
// letter in each column is among that node's letters: the AND of one bitset per column. Nodes
// have only about a thousand distinct letter sets, so every such bitset is built in advance.
#pragma once

#include <exception>

#include "grids/rectangle/blocks.hpp"

namespace cpsolve {

struct IndexTooLarge : std::exception {};

struct alignas(8 * kBlockLanes) Block {
  uint64_t lanes[kBlockLanes];
};

// The words of one row, numbered by their place in the blocks.
struct RowIndex {
  size_t blocks = 0;
  std::vector<uint8_t> letters;  // [word * columns + column]
  std::vector<Block> bitsets;    // `blocks` for each letter set and column
};

// A column's state is the edge of its trie that it last followed.
struct Index {
  // Throws IndexTooLarge rather than take more than `max_bytes` for its bitsets.
  Index(const std::vector<SharedTuples>& row_words, const std::vector<SharedTuples>& column_words,
        const std::vector<uint32_t>& row_order, size_t max_bytes);

  std::vector<RowIndex> rows;   // in search order
  std::vector<uint32_t> roots;  // per column, an edge into the root of its trie

  // By edge:
  std::vector<uint32_t> onward;  // the edge that follows by a letter is this plus the letter
  std::vector<uint32_t> bitset;  // where the words that may come next start in RowIndex::bitsets
  std::vector<std::vector<uint64_t>> summaries;  // per page, the blocks that have any such word
};

}  // namespace cpsolve
