// A pattern that is partly decided, and what its rules let us deduce. It knows nothing of words.
//
// The lines are the rows, then the columns. Bit p of a line's mask stands for its p-th cell.
#pragma once

#include <array>
#include <vector>

#include "grids/bits.hpp"

namespace cpsolve::beliefs::design {

constexpr size_t kLongestLine = 30;
constexpr size_t kMostLines = 2 * kLongestLine;

using Mask = uint32_t;
using LineMasks = std::array<Mask, kMostLines>;

constexpr Mask mask_of(size_t start, size_t length) {
  return static_cast<Mask>(lowest_bits(length) << start);
}

// Visits the start and the length of each run of set bits.
template <class Visit>
void for_each_run(Mask cells, Visit&& visit) {
  while (cells) {
    const auto start = static_cast<size_t>(std::countr_zero(cells));
    const auto length = static_cast<size_t>(std::countr_one(cells >> start));
    cells &= ~mask_of(start, length);
    visit(start, length);
  }
}

struct Geometry {
  using Images = std::vector<std::vector<size_t>>;
  struct Place {
    size_t row, column;
  };

  Geometry(size_t height, size_t width, Images all_images)
      : rows(height), columns(width), images(std::move(all_images)) {
    for (size_t cell = 0; cell < cells(); ++cell) places.push_back({cell / width, cell % width});
  }

  size_t cells() const { return rows * columns; }
  size_t lines() const { return rows + columns; }
  size_t length(size_t line) const { return line < rows ? columns : rows; }
  Mask whole(size_t line) const { return mask_of(0, length(line)); }
  size_t cell(size_t line, size_t place) const {
    return line < rows ? line * columns + place : place * columns + line - rows;
  }
  size_t crossing(size_t line, size_t place) const { return line < rows ? rows + place : place; }

  bool leads_its_images(size_t cell) const {
    return images[cell].empty() || cell < images[cell][0];
  }

  bool has(const LineMasks& masks, size_t cell) const {
    return masks[places[cell].row] >> places[cell].column & 1;
  }

  // Visits the row and the column of a cell, each with its place there.
  template <class Visit>
  void for_each_line(size_t cell, Visit&& visit) const {
    const auto [row, column] = places[cell];
    visit(row, column);
    visit(rows + column, row);
  }

  size_t rows, columns;
  Images images;              // for each cell, the others that share its colour
  std::vector<Place> places;  // to save dividing
};

struct Pattern {
  LineMasks black{}, white{};
};

struct PatternRules {
  Mask run_lengths;
  bool may_blocks_touch;
  std::vector<Mask> heapless;  // by row: where two by two blocks may not have their top left one
  size_t longest_wall;         // of blocks in a straight line
  size_t most_in_corner;       // blocks, of its three by three cells
  bool allows_black_edge;
  size_t most_cut_off;                   // by one further block
  std::vector<std::vector<Mask>> taken;  // the black cells, by row, of patterns that will not do
};

class Referee {
 public:
  Referee(const Geometry& geometry, PatternRules rules);

  bool allows_run(size_t length) const { return rules_.run_lengths >> length & 1; }
  bool may_blocks_touch() const { return rules_.may_blocks_touch; }

  // Colours a cell and its images, and adds the lines that this changes to a set.
  void paint(Pattern& pattern, size_t cell, bool is_black, uint64_t& changed) const;

  // Takes away a block and its images.
  void erase(Pattern& pattern, size_t cell, uint64_t& changed) const;

  // Paints whatever follows from some changed lines. False if a line cannot be cut into runs.
  bool follow_lines(Pattern& pattern, uint64_t changed) const;

  // Whether the blocks so far keep the rules that span several lines.
  bool accepts(const Pattern& pattern);
  // Whether there is a heap, a long wall or a crowded corner: the quickest of those to test.
  bool is_untidy(const Pattern& pattern) const;

 private:
  struct Line {
    bool operator==(const Line&) const = default;
    Mask black = 0, white = 0;
    size_t length = 0;
  };
  // The cells of a line that can be black, and those that can be white.
  using Colours = std::pair<Mask, Mask>;

  Colours possible(const Line& line) const;
  Colours find_possible(const Line& line) const;
  bool is_taken(const Pattern& pattern) const;
  bool has_good_blocks(const Pattern& pattern) const;
  bool is_well_connected(const Pattern& pattern) const;

  const Geometry& geometry_;
  PatternRules rules_;
  // Two caches, each indexed by a hash.
  std::vector<uint64_t> verdicts_;  // of `has_good_blocks`: the hash, with the verdict as last bit
  mutable std::vector<std::pair<Line, Colours>> known_lines_;
};

}  // namespace cpsolve::beliefs::design
