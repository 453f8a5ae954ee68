// What the join looks its next words up in. It is built once and shared by all threads.
//
// The words that can come next are those whose letter at each crossing is among that strand's
// node's letters. Each set of letters has a summary of the blocks that hold such a word. A block is
// then scanned with vector shuffles or, where that is slower, read from a bitset made in advance.
// Invariant: summaries and bitsets are only short cuts, and are left out to keep within a budget.
#pragma once

#include "grids/join/blocks.hpp"
#include "grids/join/strands.hpp"
#include "grids/join/trie.hpp"

namespace cpsolve {

// A window on a summary may start at any bit of a byte, which leaves it this many.
inline constexpr size_t kWindowBlocks = 56;

// A vector of this many may be read or written whole at the end of any list.
inline constexpr size_t kSlack = 8;

// How a step's blocks are held. A vector path asks for one, and may get a later one.
enum class Layout {
  kShuffled,  // in planes made for byte shuffles, if it has no more than 32 letters
  kBitsets,   // as the words that each key lets through, within the budget
  kLetters,   // in planes of plain letters
};

// One letter of each word of a block.
struct alignas(64) Plane {
  uint8_t letters[kBlockWords];
};

// The words with one prefix: some whole blocks, or part of one.
struct Range {
  uint32_t first_block, blocks;
  uint64_t words;
};

// One crossing's part in a look-up. For each label of its strand's nodes there is a record: a key,
// which is the set of letters as the layout wants it, and then a summary.
struct Crossing {
  std::vector<uint64_t> records;
};

// Taking a word of one leading table. Its words are numbered by their places in the blocks.
struct Step {
  // Hands a strand's place on from one step's list of live strands to the next.
  struct Move {
    uint32_t from, to;
  };

  Variables variables;
  RowNumbers rows;                // by word
  std::vector<uint8_t> spelling;  // [word * variables + position]

  std::vector<uint64_t> present;  // per block, the places that have a word
  std::vector<Crossing> crossings;
  size_t pages = 0;           // 64-bit words in a summary, or 0 for none
  std::vector<Range> ranges;  // by the label of the table's own strand, if it has one
  size_t most_windows = 1;    // that a range needs
  Layout layout = Layout::kLetters;
  // If each block has only one letter at some crossing, the summaries settle that crossing. A scan
  // then leaves it out, and the last crossing takes its place.
  size_t scanned = 0;             // the number of crossings, less any that is settled
  size_t place_of_last = 0;       // among those
  std::vector<Plane> planes;      // [block * scanned + crossing]
  std::vector<uint64_t> bitsets;  // or these, in place of the planes

  // The strands that are live after this step: the next step's crossings, its own, then the rest.
  size_t live = 0;
  std::vector<uint8_t> read;     // [word * live + strand]: the letter that it reads here, or 0
  std::vector<uint32_t> starts;  // per strand, what that is added to if this is its first letter
  std::vector<Move> reading, waiting;  // the others, by whether they read a letter here
};

struct IndexOptions {
  Layout layout;
  size_t busiest_step;
  size_t max_bytes;  // for summaries and bitsets
};

struct Index {
  Index(const Weave& weave, const IndexOptions& options, Reporter& reporter);

  Edges edges;
  std::vector<Step> steps;
};

}  // namespace cpsolve
