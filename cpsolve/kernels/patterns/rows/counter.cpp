#include "patterns/rows/counter.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>
#include <utility>
#include <vector>

#include "patterns/rows/full_lines.hpp"
#include "patterns/rows/state.hpp"
#include "patterns/rows/state_counts.hpp"

namespace patterns::rows {
namespace {

// The cells of the newest row, which decide whether the next row checks it in a valid way.
struct NewestRow {
  Cells white = 0, checked = 0;
  auto operator<=>(const NewestRow&) const = default;
};

// The partial patterns in one state.
struct Partials {
  State state;
  Count ways;
  std::uint64_t refused;  // by `under`: the symbols that would kill each column
};

using Level = std::map<NewestRow, std::vector<Partials>>;

class Counter {
 public:
  Counter(const LineAutomaton& halves, int size, bool edge_rule, bool mirror, Pulse& pulse)
      : halves_(halves), lines_(halves, size), size_(size), edge_rule_(edge_rule), pulse_(pulse) {
    for (Cells row = 0; row < Cells{1} << size; ++row) {
      const bool is_palindrome = row == lines_.reversed(row);
      pulse.tick(size);
      if ((mirror && !is_palindrome) || !lines_.is_possible(row)) continue;
      rows_.push_back(row);
      if (size % 2 == 0 || is_palindrome) last_rows_.push_back(row);
    }
  }

  Count count() {
    Level level;
    store({.touches_side = !edge_rule_}, 1, 0, level);
    for (int depth = 0; depth < rows_before_last(); ++depth) {
      Level next;
      // States that end in different rows never merge. Taking the rows in turn keeps the hash table
      // small, and lets the largest level be glued and forgotten a piece at a time.
      for (const Cells row : rows_) {
        if (row > lines_.reversed(row) || (edge_rule_ && depth == 0 && row == 0)) continue;
        StateCounts states;
        add_row(level, depth, row, states);
        if (row != lines_.reversed(row)) add_row(level, depth, lines_.reversed(row), states);
        states.for_each(
            [&](const State& state, Count ways) { store(state, ways, depth + 1, next); });
        if (depth + 1 == rows_before_last()) glue(std::exchange(next, {}));
      }
      level = std::move(next);
    }
    return total_;
  }

 private:
  int rows_before_last() const { return (size_ - 1) / 2; }

  void store(const State& state, Count ways, int depth, Level& level) {
    NewestRow newest;
    std::uint64_t refused = 0;
    for (int column = 0; column < size_; ++column) {
      const LineState& line = halves_.states[depth][state.line_state(column)];
      newest.white |= Cells{line.white} << column;
      newest.checked |= Cells{line.checked} << column;
      for (const Symbol symbol : {kBlack, kUncrossed, kCrossed}) {
        refused |= under(symbol, Cells{line.next[symbol] == kDead} << column);
      }
    }
    level[newest].push_back({state, ways, refused});
    pulse_.tick(size_);
  }

  // Mirror images have as many completions as each other, so one of them stands for both: the one
  // with the smaller newest row, or failing that the smaller bytes.
  void add_row(const Level& level, int depth, Cells row, StateCounts& states) {
    const std::uint64_t symbols = symbols_of(row, size_);
    for (const auto& [newest, group] : level) {
      pulse_.tick(size_);
      if (!lines_.is_valid(newest.white, newest.checked | row)) continue;
      for (const Partials& partials : group) {
        pulse_.tick(1);
        if ((partials.refused & symbols) != 0) continue;
        const auto components = partials.state.components(newest.white).after(row);
        if (!components) continue;

        State state{.touches_side = partials.state.touches_side || touches_side(row)};
        for (int column = 0; column < size_; ++column) {
          state.set_line_state(column, next_state(partials.state, depth, row, column));
        }
        if (row < lines_.reversed(row)) {
          state.number(*components);
        } else {
          const State image = mirrored(state, *components);
          if (row == lines_.reversed(row)) state.number(*components);
          if (row > lines_.reversed(row) || image.words() < state.words()) state = image;
        }
        states.add(state, partials.ways);
      }
    }
  }

  State mirrored(State state, Components components) const {
    std::reverse(state.columns.begin(), state.columns.begin() + size_);
    for (Cells& cells : components.all()) cells = lines_.reversed(cells);
    state.number(components);
    return state;
  }

  // Ends the top half with each last row, and counts it if it makes a valid pattern with its half
  // turn. For an odd size the two halves share that row.
  void glue(const Level& level) {
    for (const auto& [newest, group] : level) {
      for (const Cells row : last_rows_) {
        const Cells below = lines_.reversed(size_ % 2 == 1 ? newest.white : row);
        pulse_.tick(size_);
        if (!lines_.is_valid(newest.white, newest.checked | row)) continue;
        if (!lines_.is_valid(row, newest.white | below)) continue;
        for (const Partials& partials : group) {
          pulse_.tick(1);
          if (!partials.state.touches_side && !touches_side(row)) continue;
          if (!columns_glue(partials.state, row)) continue;
          const auto components = partials.state.components(newest.white).after(row);
          if (components && is_connected(*components, row)) add_checked(total_, partials.ways);
        }
      }
    }
  }

  // The bottom half of each column is the top half of the opposite one.
  bool columns_glue(const State& state, Cells row) const {
    for (int column = 0, opposite = size_ - 1; column <= opposite; ++column, --opposite) {
      const bool fit =
          size_ % 2 == 1 ? lines_.halves_fit(state.line_state(column),
                                             symbol_at(row, with_neighbour(row), column),
                                             state.line_state(opposite))
                         : lines_.halves_fit(next_state(state, rows_before_last(), row, column), 0,
                                             next_state(state, rows_before_last(), row, opposite));
      if (!fit) return false;
    }
    return true;
  }

  // Whether the components of the top half, which ends in `row`, and their images in the bottom
  // half are all one. A component touches an image if they have a column in common.
  bool is_connected(Components top, Cells row) const {
    if (row == 0) return false;
    Cells above = top.cells[0], below = 0;
    for (std::pair<Cells, Cells> before; before != std::pair(above, below);) {
      before = {above, below};
      for (const Cells component : top.all()) {
        if ((lines_.reversed(component) & above) != 0) below |= lines_.reversed(component);
        if ((component & below) != 0) above |= component;
      }
    }
    return above == row && below == lines_.reversed(row);
  }

  int next_state(const State& state, int depth, Cells row, int column) const {
    const LineState& line = halves_.states[depth][state.line_state(column)];
    return line.next[symbol_at(row, with_neighbour(row), column)];
  }

  bool touches_side(Cells row) const { return has(row, 0) || has(row, size_ - 1); }

  const LineAutomaton& halves_;
  const FullLines lines_;
  const int size_;
  const bool edge_rule_;
  Pulse& pulse_;
  std::vector<Cells> rows_, last_rows_;
  Count total_ = 0;
};

}  // namespace

Count count(const LineAutomaton& lines, int size, bool edge_rule, bool mirror, Pulse& pulse) {
  const auto fits = [](const auto& states) { return states.size() <= 1 << kStateBits; };
  if (size < 3 || size > kLargestSize || !std::ranges::all_of(lines.states, fits)) {
    throw std::overflow_error("a state does not fit in 16 bytes");
  }
  return Counter(lines, size, edge_rule, mirror, pulse).count();
}

}  // namespace patterns::rows
