// Branch-free batches: the join's inner loops, built once for each instruction set.
//
// Whether a candidate leads anywhere is unpredictable, so no loop branches on it. Invariant: each
// loop writes a result for every item, and the empty results are squeezed out afterwards.
#pragma once

#include <string>

#include "grids/join/index.hpp"

namespace cpsolve {

// Items go through the loops this many at a time: enough to hide the cost of starting a loop, and
// few enough to stay in the first-level cache.
inline constexpr size_t kChunk = 512;
inline constexpr size_t kMaxCrossings = 256;

// A word or a block of a step, under a candidate of the step before.
struct Item {
  static Item of(size_t parent, size_t number) { return {uint64_t{parent} << 32 | number}; }

  size_t parent() const { return bits >> 32; }
  size_t number() const { return static_cast<uint32_t>(bits); }

  uint64_t bits;
};

struct Items {
  size_t count = 0;
  Item items[kChunk + kSlack];
};

// Sets of items: one for each set bit, counting from the item beside it.
struct ItemSets {
  explicit ItemSets(size_t room) : bits(room + kSlack), starts(room + kSlack) {}

  size_t count = 0;
  std::vector<uint64_t> bits;
  std::vector<Item> starts;
};

// The search's working space for one step.
struct Level {
  Level(const Step& step, const Step* next);

  Items candidates;
  // [candidate of the step before * live + strand]: what the letter that it reads here is added to.
  std::vector<uint32_t> bases;
  // Per candidate: where each of the next step's crossings has its record, and then any range.
  std::vector<uint32_t> records;
  std::vector<uint64_t> keys;  // copied from those records, so that they are close together
  ItemSets blocks;             // of the next step, that pass the summaries
  Items opening;
  ItemSets words;  // of the next step, that fit
};

struct Stages {
  // Follows each candidate's letters along the strands, and lists the blocks of `next` to open.
  void (*place)(const Edges& edges, const Step& step, const Step& next, Level& level);
  // Adds the words that fit in the blocks that are being opened.
  void (*open)(const Step& next, Level& level);
  // Notes where the strands are of the candidates that have found words, for those to go on from.
  void (*hand_on)(const Edges& edges, const Step& step, const Step& next, Level& level,
                  Level& below);
  // Moves items from sets to a list, until the sets are empty or the list is full.
  void (*spread)(ItemSets& sets, Items& list);
};

// The instruction sets that this machine can run, fastest first.
std::vector<std::string> vector_paths();

Layout layout_for(const std::string& path);

Stages stages_for(const std::string& path, const Step& next);

}  // namespace cpsolve
