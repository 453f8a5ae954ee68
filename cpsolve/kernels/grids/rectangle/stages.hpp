// The three inner loops of the rectangle search, built once for each instruction set.
//
// Whether a candidate row leads anywhere is unpredictable, so no loop branches on it. Each loop
// writes its result to the end of a list regardless, and moves the end only if the result counts.
#pragma once

#include <string>

#include "grids/rectangle/index.hpp"

namespace cpsolve {

// Candidates go through the loops this many at a time: enough to hide the cost of starting a
// loop, and few enough to stay in the first-level cache.
inline constexpr uint32_t kChunk = 512;
inline constexpr size_t kMaxHits = 256;    // blocks with words, kept before their words are listed
inline constexpr size_t kMaxColumns = 64;  // a grid's greatest side

// A word for a row, under a candidate for the row before.
struct Candidate {
  static Candidate of(uint32_t parent, size_t word) { return {uint64_t{parent} << 32 | word}; }

  size_t parent() const { return bits >> 32; }
  size_t word() const { return static_cast<uint32_t>(bits); }
  Candidate plus(size_t words) const { return {bits + words}; }

  uint64_t bits;
};

// The search's working space for one row.
struct Level {
  static constexpr uint32_t kNone = kChunk;

  explicit Level(size_t columns) : edges(kChunk * columns), onward(kChunk * columns) {}

  size_t count = 0;
  Candidate candidates[kChunk];
  std::vector<uint32_t> edges;   // [candidate * columns + column]
  std::vector<uint32_t> onward;  // Index::onward of those edges, for candidates with children

  // The next row's blocks that each candidate must open. Candidates are chained by how many, so
  // that the loop over a candidate's blocks runs the same number of times as it last did.
  uint64_t blocks[kChunk];
  uint32_t first_in_chain[kPageBlocks + 1];
  uint32_t next_in_chain[kChunk];
  size_t chain = 0;  // the one being opened

  // Words that fit the next row: one for each set bit, counting from the candidate beside it.
  size_t lanes = 0;
  uint64_t lane_bits[kMaxHits * kBlockLanes];
  Candidate lane_starts[kMaxHits * kBlockLanes];
};

struct Stages {
  // Follows each candidate's letters down the columns, and finds which blocks on a page of the
  // next row pass the summaries.
  void (*place)(const Index& index, size_t depth, size_t page, const uint32_t* parents_onward,
                Level& level);
  // Opens those blocks and lists the words that fit. Returns whether it stopped for lack of room.
  bool (*open)(const Index& index, size_t depth, size_t page, Level& level);
  // Turns listed words into candidates. Returns whether it stopped because `next` is full.
  bool (*collect)(Level& level, Level& next);
};

// The instruction sets that this machine can run, fastest first.
std::vector<std::string> vector_paths();

Stages stages_for(const std::string& path, size_t columns);

}  // namespace cpsolve
