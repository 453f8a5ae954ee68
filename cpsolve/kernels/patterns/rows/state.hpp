// A packed frontier.
//
// All that the rows still to come need to know of the rows so far, in 16 bytes.
// Invariant: partial patterns with equal states have the same completions.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "patterns/lines.hpp"

namespace patterns::rows {

constexpr int kLargestSize = 15;
constexpr int kStateBits = 5;

// Sets of cells of the newest row that are connected through the rows so far.
struct Components {
  std::array<Cells, (kLargestSize + 1) / 2> cells;
  std::size_t count = 0;

  std::span<Cells> all() { return {cells.data(), count}; }

  // The components once `row` is added, unless that cuts one off.
  std::optional<Components> after(Cells row) const;
};

struct State {
  // A byte per column: its automaton state and, above that, the number of its newest cell's
  // component, counting from the left. A black cell has number 0.
  std::array<std::uint8_t, kLargestSize> columns{};
  bool touches_side = false;

  int line_state(int column) const { return columns[column] & ((1 << kStateBits) - 1); }
  void set_line_state(int column, int state) { columns[column] = static_cast<std::uint8_t>(state); }

  Components components(Cells white) const;
  // Writes the numbers of the components into columns that so far hold only their states.
  void number(Components components);

  std::array<std::uint64_t, 2> words() const {
    return std::bit_cast<std::array<std::uint64_t, 2>>(*this);
  }
};

static_assert(sizeof(State) == 16);

}  // namespace patterns::rows
