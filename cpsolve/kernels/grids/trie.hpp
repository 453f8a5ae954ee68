// A trie of words with equivalent nodes merged, which keeps its deep levels in cache.
#pragma once

#include <bit>

#include "grids/formula.hpp"

namespace cpsolve {

// Calls `visit` with the place of each set bit, lowest first.
template <class Visit>
void for_each_bit(uint64_t bits, Visit&& visit) {
  for (; bits; bits &= bits - 1) visit(static_cast<uint32_t>(std::countr_zero(bits)));
}

// The numbers of the words, in order of their letters at the given positions.
std::vector<uint32_t> sort_by_positions(const Tuples& words, std::span<const uint32_t> positions);

struct Trie {
  struct Node {
    LetterSet letters;
    uint32_t edges;  // the child by a letter in `letters` is children[edges + letter]
    uint32_t depth;
  };

  // Reads each word's letters in the order of `positions`.
  Trie(const Tuples& words, std::span<const uint32_t> positions);

  uint32_t child(uint32_t node, Value letter) const { return children[nodes[node].edges + letter]; }
  uint32_t root() const { return static_cast<uint32_t>(nodes.size() - 1); }

  std::vector<Node> nodes;  // children before parents
  std::vector<uint32_t> children;
};

}  // namespace cpsolve
