// A finite automaton for half a line.
//
// All that the kernels know of a style: an automaton that reads half a line, from the border to
// the middle. cpsolve/patterns/automaton.py derives it from the rules and explains its parts.
// Invariant: a half line is allowed just when the automaton can read it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace patterns {

// A set of the cells of one row. Bit 0 is the leftmost.
using Cells = std::uint32_t;

// A cell as a line reads it: black, white, or white with a white neighbour off the line.
enum Symbol { kBlack, kUncrossed, kCrossed };

constexpr int kDead = -1;

inline bool has(Cells cells, int position) { return (cells >> position & 1) != 0; }

// The white cells of a row that have a white neighbour in it.
inline Cells with_neighbour(Cells white) { return white & (white << 1 | white >> 1); }

inline int symbol_at(Cells white, Cells crossed, int position) {
  return has(white, position) + has(white & crossed, position);
}

// Cells with one symbol, placed so that a word can hold a set of cells for each of four symbols.
// One AND then compares a row with all that its columns refuse.
inline std::uint64_t under(int symbol, Cells cells) { return std::uint64_t{cells} << 16 * symbol; }

// The first `width` cells of a row, each under the symbol that its column reads.
inline std::uint64_t symbols_of(Cells row, int width) {
  const Cells all = (Cells{1} << width) - 1, crossed = with_neighbour(row);
  return under(kBlack, all & ~row) | under(kUncrossed, all & row & ~crossed) |
         under(kCrossed, all & crossed);
}

// The leftmost run of a row that has a white cell.
inline Cells first_run(Cells white) { return white & ~(white + (white & (~white + 1))); }

struct LineState {
  std::array<int, 3> next;  // by symbol: a state of the next depth, or kDead
  bool white;               // the last cell read is white
  bool checked;             // it is crossed, and the cell before it is white too
};

// A set of the classes of one joint.
using Classes = std::uint32_t;

// Every class of one set fits every class of the other. The sets are equal or disjoint.
struct Block {
  Classes first, second;
};

// One way in which two halves of a line can meet.
struct Joint {
  int classes;
  std::vector<int> exits;     // by final state: its class, or kDead
  std::vector<Block> blocks;  // each pair of classes that fit is in exactly one
};

struct LineAutomaton {
  std::vector<std::vector<LineState>> states;  // by the number of cells read
  std::vector<Joint> joints;

  int half() const { return static_cast<int>(states.size()) - 1; }

  // The final state after the first `half()` cells of a row, or kDead.
  int read(Cells white, Cells crossed) const {
    int state = 0;
    for (int depth = 0; depth < half() && state != kDead; ++depth) {
      state = states[depth][state].next[symbol_at(white, crossed, depth)];
    }
    return state;
  }
};

}  // namespace patterns
