// Minimised tries, laid out so that following a letter is one addition.
//
// Invariant: a search's place in a trie is the edge that it last followed. Equivalent nodes are
// merged, which keeps the deep levels in cache.
#pragma once

#include "grids/join/words.hpp"

namespace cpsolve {

// The edges of any number of tries.
struct Edges {
  std::vector<uint32_t> onward;  // the edge that follows by a letter is this plus the letter
  std::vector<uint32_t> label;   // of the node that it leads to: see Trie
};

struct Trie {
  // Reads each word's letters at `positions`. With `numbered_ends`, the nodes at the end stay
  // apart, and are labelled from 0 in the order of `sorted`.
  Trie(const Tuples& words, const Positions& positions, bool numbered_ends, Edges& edges);

  RowNumbers sorted;  // the words, by their letters at those positions
  uint32_t root;      // an edge into it
  // A node's label is the place of its set of letters in sets[depth].
  std::vector<std::vector<LetterSet>> sets;
};

// For each depth, how often the search's node there has each letter, if the letters that it reads
// are drawn from `drawn`.
std::vector<LetterShares> letters_offered(const Tuples& words, const Positions& positions,
                                          const Trie& trie, const std::vector<LetterShares>& drawn);

}  // namespace cpsolve
